# Using an installation of this build.

# It is moved afterwards, so nothing in it may name the place where it was installed.
set_up() {
    rm -rf "$prefix"
    cmake --install "$build_dir" --config "$configuration" --prefix "$PWD/staged"
    mv staged "$prefix"
}

# The consumer is not told which MPI to use: the package must lead it to the right one.
package() {
    build_consumer . -DCMAKE_PREFIX_PATH="$prefix" -DVERSION="$version" -DKINDS="${kinds// /;}"
    links "$default_kind" with_mpi
    runs_with_mpi ./with_mpi
    local launcher
    launcher=$(sed -n 's/^MPIEXEC_EXECUTABLE:FILEPATH=//p' CMakeCache.txt)
    [ "$launcher" -ef "$mpiexec" ] || fail "The package gives the launcher $launcher, and not $mpiexec"
    for kind in $kinds; do
        links "$kind" "with_mpi_$kind"
        runs_with_mpi "./with_mpi_$kind"
        links "$kind" "without_mpi_$kind"
        runs_without_mpi "./without_mpi_$kind"
    done
    refuses 'compatible with requested version "999"' cmake -DVERSION=999 .
    refuses "Lading has no component 'fortran'" cmake -DVERSION= -DCOMPONENTS=fortran .
}

core_package() {
    build_consumer . -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS=core -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    runs_without_mpi ./without_mpi
}

package_from_cxx() {
    need c++
    cmake -S "$consumer/cxx" -B . -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_EXE_LINKER_FLAGS="$CFLAGS"
    cmake --build .
    says "2 ranks" launch 2 ./ranks
}

pkg_config() {
    need pkg-config
    export PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig
    pkg-config --exact-version="$version" lading
    for kind in "" $kinds; do
        compile "$(pkg-config --variable=mpicc lading)" "lading${kind:+-$kind}" with_mpi.c with_mpi
        links "${kind:-$default_kind}" with_mpi
        runs_with_mpi ./with_mpi
        compile "$CC" "lading-core${kind:+-$kind}" without_mpi.c without_mpi
        runs_without_mpi ./without_mpi
    done
}

hdf5() {
    build_consumer . -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS=hdf5 -DKINDS="${kinds// /;}"
    for kind in $kinds; do
        says "the dataset exists" launch 2 "./with_hdf5_$kind"
        compile "$mpicc" "lading-hdf5-$kind" with_hdf5.c with_hdf5
        says "the dataset exists" launch 2 ./with_hdf5
    done
}

# The first is this build's HDF5 with the header of a serial one. The second is Debian's for its other MPI.
wrong_hdf5() {
    local configure=(cmake -S "$source_dir" -B . -DBUILD_TESTING=OFF -DMPI_C_COMPILER="$mpicc" -DLADING_HDF5=ON)
    refuses "No HDF5 was found in $PWD" "${configure[@]}" -DHDF5_ROOT="$PWD"
    mkdir include lib
    ln -s "$hdf5_library" lib/libhdf5.so
    echo '/* #undef H5_HAVE_PARALLEL */' >include/H5pubconf.h
    refuses "is serial" "${configure[@]}"
    local other=${hdf5_library/_openmpi/_mpich}
    [ "$other" != "$hdf5_library" ] || other=${hdf5_library/_mpich/_openmpi}
    [[ $other != "$hdf5_library" && -e $other ]] || return 0
    ln -sf "$other" lib/libhdf5.so
    echo '#define H5_HAVE_PARALLEL 1' >include/H5pubconf.h
    refuses "was built on another MPI" "${configure[@]}"
}

# none WHAT: fails if anything comes in.
none() {
    local found
    found=$(cat)
    [ -z "$found" ] || fail "$1:" "$found"
}

symbols() {
    local lib=$prefix/$libdir
    for name in liblading-core liblading; do
        says "soname: [$name.so.${version%%.*}]" readelf -d "$lib/$name.so"
        nm -g --defined-only "$lib/$name.a" | awk 'NF == 3 && $3 !~ /^(lad_|__|DW[.])/' | none "$name.a defines"
        nm -D --defined-only "$lib/$name.so" | awk '$2 != "A" && $3 !~ /^lad_/' | none "$name.so exports"
        readelf -d "$lib/$name.so" | awk '/STATIC_TLS/' | none "dlopen may find no room for $name.so"
        readelf -rW "$lib/$name.so" | awk '/JU?MP_SLO?T/ && /@@LADING/' | none "$name.so calls itself indirectly"
    done

    nm -D --defined-only "$lib"/liblading{,-core}.so >exports
    says "lad_send@@LADING_${version%%.*} " cat exports
    says "lad_builtin_int@@LADING_${version%%.*} " cat exports
    says "lad_set_error@@LADING_PRIVATE_$version " cat exports
    says " T lad_run " nm "$lib/liblading.a"
    awk '/ lad_run@/' exports | none "An internal function is exported"
}

loaded_by_python() {
    need python3
    [[ $CFLAGS != *-fsanitize* ]] || skip "Python lacks the sanitizers' run time"
    says "version $version" python3 -c 'import ctypes, sys
version = ctypes.CDLL(sys.argv[1]).lad_version_string
version.restype = ctypes.c_char_p
print("version", version().decode())' "$prefix/$libdir/liblading.so"
}
