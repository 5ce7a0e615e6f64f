#!/bin/sh
# Usage: refuses.sh PATTERN COMPILER ARGUMENT...
# Passes if the compiler's first error matches the pattern and, from GCC 12 on, all that it prints is under 40 lines.
pattern=$1
shift
if output=$("$@" 2>&1); then
    echo "It compiles."
    exit 1
fi
printf '%s\n' "$output"
printf '%s\n' "$output" | grep -m 1 'error: ' | grep -Eq "error: .*($pattern)" || exit 1
"$1" --version | grep -q 'Free Software Foundation' || exit 0
[ "$("$1" -dumpversion | cut -d. -f1)" -ge 12 ] || exit 0
[ "$(printf '%s\n' "$output" | wc -l)" -lt 40 ]
