#!/bin/sh
# Usage: installed.sh cuda|hip CMAKE BUILD CONFIGURATION COMPILER [OPTION...]
# Installs the build, and uses the component from there in a project that has no GPU's compiler and no MPI.
set -eu
vendor=$1 cmake=$2 build=$3 configuration=$4 compiler=$5
shift 5
here=$(dirname "$0") folder=$PWD/installed-$vendor
rm -rf "$folder"
"$cmake" --install "$build" --config "$configuration" --prefix "$folder/prefix" >/dev/null
"$cmake" -S "$here/consumer" -B "$folder" -DCMAKE_PREFIX_PATH="$folder/prefix" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON \
    -DVENDOR="$vendor" -DCMAKE_C_COMPILER="$compiler" "$@"
"$cmake" --build "$folder"
for pc in $(find "$folder/prefix" -name "lading-$vendor-*.pc"); do
    "$compiler" -Wl,--as-needed "$here/consumer/no_gpu.c" $(pkg-config --cflags --libs "$pc") -o "$folder/no_gpu_${pc##*/}"
done
for program in "$folder"/no_gpu_*; do
    CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 "$program" | grep -i "'lad_device(a)': $vendor says: "
done

# Its whole ABI is one lad_space, whose layout is in the core's record.
for library in $(find "$folder/prefix" -name "liblading-$vendor.so"); do
    nm -D --defined-only "$library" | awk '$2 != "A" { print $3 }' | diff "$here/../abi/liblading-$vendor.symbols" -
done
rm -rf "$folder"
