#!/bin/sh
# Usage: comma-locale.sh DIRECTORY COMMAND...
# Runs the command in a locale whose decimal point is a comma, which it compiles into the directory.
set -eu
mkdir -p "$1/comma"
printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' |
    localedef -c "$1/comma" >/dev/null 2>&1 || true # it warns of the categories left out
[ -f "$1/comma/LC_NUMERIC" ] || { echo "skipped: localedef cannot make a locale here" && exit 77; }
export LOCPATH="$1" LC_NUMERIC=comma
unset LC_ALL
shift
exec "$@"
