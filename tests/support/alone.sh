#!/bin/sh
# Usage: alone.sh TESTS
# Fails for a case that runs only when it is named, and that neither its suite's CMakeLists.txt nor a script there names.
cd "$1" || exit 2
status=0
for file in */*.c; do
    list=${file%/*}/CMakeLists.txt
    for name in $(sed -nE 's/^[A-Z]+_ALONE\(([a-z0-9_]+).*/\1/p' "$file"); do
        grep -qsw "$name" "$list" "${file%/*}"/*.mk "${file%/*}"/*.sh "${file%/*}"/*.py || { echo "$name of $file is not run by $list" && status=1; }
    done
done
exit $status
