#!/bin/sh
# Usage: failures.sh full|kill LAUNCH PROGRAM [format=FORMAT]
set -eu
folder=$(mktemp -d "$PWD/failures-XXXXXX")
trap 'rm -rf "$folder"' EXIT
if [ "$1" = full ]; then
    [ "$(id -u)" = 0 ] && unshare="unshare --mount" || unshare="unshare --mount --map-root-user"
    $unshare true || exit 77
    $unshare sh -ec 'mount -t tmpfs -o size=1m small "$0"; cd "$0"; sh "$@"' "$folder" "$2" 2 "$3" a_full_disk_leaves_the_old_file ${4:+"$4"}
    exit
fi
cd "$folder"
for after in 3000 11001 24000 0; do
    OMPI_MCA_odls_base_sigkill_timeout=0 sh "$2" 2 "$3" a_kill_leaves_a_whole_file after=$after ${4:+"$4"} >>log 2>&1 || [ $after != 0 ]
done
[ "$(grep -c 'the file is whole' log)" = 3 ] && ! grep FAILED log || { cat log && exit 1; }
