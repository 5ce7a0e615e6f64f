#!/bin/sh
# Usage: listed.sh ROOT
# Fails for a call that needs MPI and is not in calls.c, and for a setting without a test of a malformed value.
cd "$1" || exit 2
status=0

# These cannot fail for want of MPI, or are only what a macro in the list calls.
exempt='lad_(error_class|status_count|pending|rebind|mpi_buf_free|fold|on|share|shape|grid_(alloc|owner|free)|index_map_free|localize|timer_(start|stop)|.*_at|.*_)'
headers=$(grep -lE '#include "(runtime|group|reduce|plan|distributed)\.h"|#include <mpi\.h>' include/lading/*.h)
for name in $(sed -nE 's/^[a-zA-Z][^(]*[ *](lad_[a-z_]+)\(.*/\1/p' $headers | grep -vxE "$exempt"); do
    grep -qE "[^a-z_]$name\(" tests/abuse/calls.c || { echo "$name is not in tests/abuse/calls.c" && status=1; }
done

for name in $(grep -ohE '"LADING_[A-Z_]+"' src/base/settings.c | tr -d '"'); do
    grep -qE "^malformed_setting\(.* $name " tests/core/CMakeLists.txt ||
        { echo "$name has no malformed_setting in tests/core/CMakeLists.txt" && status=1; }
done
exit $status
