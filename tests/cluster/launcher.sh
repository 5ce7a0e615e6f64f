#!/bin/sh
# Usage: launcher.sh passes-through|killed|falls-back LAUNCH HOSTS_PROGRAM
set -eu
launch=$2 program=$3
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd "$tmp"
touch out err

fail() {
    echo "$1"
    cat out err
    exit 1
}

# ends_with STATUS RANKS PROGRAM...
ends_with() {
    expected=$1 status=0
    shift
    sh "$launch" "$@" >out 2>err || status=$?
    [ $status = "$expected" ] || fail "The status is $status, not $expected."
}

case $1 in
passes-through) # from and to the last rank, which is on the second host
    export LADING_WORDS='two  words'
    echo input | ends_with 0 1 cat : -n 1 sh -c 'echo "$LADING_WORDS, $1, $(pwd -P)"; echo complaint >&2' sh "it's  one"
    grep -qx input out || fail "The input was lost."
    grep -qxF "two  words, it's  one, $(pwd -P)" out || fail "The environment, argument or directory was lost."
    grep -qx complaint err || fail "The error output was lost."
    ends_with 5 1 true : -n 1 sh -c 'exit 5' </dev/null
    ;;
killed) # each rank holds a lock for as long as it lives
    HOSTS=2 sh "$launch" 2 flock --shared lock sh -c 'echo started; exec sleep 100' >out 2>err &
    until [ "$(grep -c started out)" = 2 ]; do
        kill -0 $! || fail "The job did not start."
        sleep 0.1
    done
    if grep -q '^Cannot make hosts' err; then kill $! && exit 77; fi
    kill -KILL $!
    flock --timeout 30 lock true || fail "A rank outlived the launcher."
    ;;
falls-back)
    printf '#!/bin/sh\necho not allowed >&2\nexit 1\n' >unshare
    chmod +x unshare
    export PATH="$tmp:$PATH" HOSTS=2
    ends_with 77 3 "$program"
    grep -q '^Cannot make hosts' err || fail "The launcher did not say that it fell back."
    ;;
esac
