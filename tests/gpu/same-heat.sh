#!/bin/sh
# Usage: same-heat.sh LAUNCH HEAT HEAT_ON_THE_DEVICE
set -eu
rm -f device.ppm
sh "$1" 4 "$3" device.ppm
[ -e device.ppm ] || exit 77 # it has said that there is no GPU
sh "$1" 1 "$2" host.ppm >/dev/null
cmp host.ppm device.ppm
