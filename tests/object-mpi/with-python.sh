#!/bin/sh
# Usage: with-python.sh LAUNCH PROGRAM
# Runs one job with the program as rank 0 and peer.py as rank 1.
/usr/bin/python3 -c 'import mpi4py' 2>/dev/null || { echo "skipped: install python3-mpi4py" && exit 77; }
exec sh "$1" 1 "$2" : -n 1 /usr/bin/python3 "$(dirname "$0")/peer.py"
