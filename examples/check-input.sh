#!/bin/sh
# Usage: check-input.sh wordcount|search|cg LAUNCH RANKS PROGRAM
# Holds an example that reads files to known answers. A launch is slow, so the cases are spread over the rank counts.
set -eu
example=$1 launch=$2 ranks=$3 program=$4
data=$(dirname "$0")/data
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

run() { sh "$launch" "$ranks" "$program" "$@" </dev/null >"$tmp/out" 2>"$tmp/err"; }

fail() {
    echo "$1"
    cat "$tmp/out" "$tmp/err"
    exit 1
}

# prints EXPECTED FILE...
prints() {
    expected=$1
    shift
    run "$@" && [ "$(grep -v '^residual ' "$tmp/out")" = "$expected" ] || fail "$* should give: $expected"
}

# refuses MESSAGE FILE...
refuses() {
    message=$1
    shift
    ! run "$@" && grep -qF "$message" "$tmp/err" || fail "$* should be refused with: $message"
}

# With a byte-order mark and CRLF line ends.
as_on_windows() {
    printf '\357\273\277'
    awk '{ printf "%s\r\n", $0 }' "$1"
}

case $example in
wordcount) sample=$data/cargo.txt ;;
search) sample=$data/harbours.txt ;;
cg) sample=$data/springs.mtx ;;
esac
answer=$(cat "${sample%.*}.expected")
prints "$answer" "$sample"
as_on_windows "$sample" >"$tmp/windows"
: >"$tmp/empty"

case $example.$ranks in
wordcount.1) refuses "missing: No such file" "$sample" "$tmp/missing" ;;
wordcount.2)
    prints "0 words, 0 different" "$tmp/empty"
    refuses "$data: Is a directory" "$data"
    ;;
wordcount.3)
    prints "$answer" "$tmp/empty" "$tmp/windows"
    printf 'tea\ncaf\351\n' >"$tmp/latin1"
    refuses "latin1:2: this is not UTF-8" "$tmp/latin1"
    ;;
wordcount.4) # words that differ only in their last letter, in files that have no last newline
    printf '%0100000da %0100000db' 0 0 >"$tmp/long"
    prints "$(printf '4 words, 2 different\n       2  %039d…\n       2  %039d…' 0 0)" "$tmp/long" "$tmp/long"
    ;;
search.1) refuses "there are no edges" "$tmp/empty" ;;
search.2)
    printf '# comment\r\n1,2\r\n\r\n2 x\r\n' >"$tmp/bad"
    refuses "bad:4: expected two vertex numbers" "$tmp/bad"
    ;;
search.3) prints "$answer" "$tmp/windows" ;;
search.4)
    echo '1 99999999999999999999' >"$tmp/huge"
    refuses "huge:1: expected two vertex numbers" "$tmp/huge"
    ;;
cg.1)
    sed '$d' "$sample" >"$tmp/short"
    refuses "the file ends before its last entry" "$tmp/short"
    sed 's/^4 4 /4 4 -/' "$sample" >"$tmp/indefinite"
    refuses "positive definite" "$tmp/indefinite"
    ;;
cg.2) # upper case, blank lines and tabs, and the upper triangle
    awk 'NR < 4 { print toupper($0) "\n"; next } { print " " $2 "\t" $1 "\t" toupper($3) " " }' "$sample" >"$tmp/loose"
    prints "$answer" "$tmp/loose"
    sed 's/^3 2 /2 3 /' "$sample" >"$tmp/both"
    refuses "both:7: symmetric storage has only one triangle" "$tmp/both"
    ;;
cg.3) prints "$answer" "$tmp/windows" ;;
cg.4)
    sed 's/4.25/4,25/' "$sample" >"$tmp/comma"
    refuses "comma:8: expected a row, a column and a value" "$tmp/comma"
    ;;
esac
