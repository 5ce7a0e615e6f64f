#!/bin/sh
# Usage: symbols.sh OBJECT...   the libraries' object files; run it in the project's root
# A forward declaration hides a dependency from the #include lines, but not from the linker. This fails for a file that
# uses a symbol of a later layer, and for files that use each other in a circle.
set -eu
uses=$(nm -A -P -g "$@" | awk '
    { file = $1; sub(/.*\.dir\/(\.\/)?/, "", file); sub(/\.o:$/, "", file) }
    $3 == "U" { needs[file, $2] }
    $3 != "U" { home[$2] = file }
    END { for (pair in needs) if (split(pair, p, SUBSEP) && p[2] in home) print p[1], home[p[2]], p[2] }')
[ -n "$uses" ]
echo "$uses" | awk -f tests/layers/layers.awk -f tests/layers/symbols.awk
echo "$uses" | cut -d ' ' -f 1,2 | tsort >/dev/null
