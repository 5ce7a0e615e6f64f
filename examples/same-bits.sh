#!/bin/sh
# Usage: same-bits.sh LAUNCH MOST PROGRAM [ARGUMENT...]
# Fails unless the program prints the same on 1 to MOST ranks.
set -eu
launch=$1 most=$2
shift 2
first=$(sh "$launch" 1 "$@")
echo "$first"
for ranks in $(seq 2 "$most"); do
    now=$(sh "$launch" "$ranks" "$@")
    [ "$now" = "$first" ] || { echo "but on $ranks ranks: $now" && exit 1; }
done
