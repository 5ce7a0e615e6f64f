# Getting Lading from its sources. These builds are not optimised, to keep them short.

CFLAGS=
sources=lading-$version

unpack_tarball() {
    cpack --config "$build_dir/CPackSourceConfig.cmake" -B "$PWD"
    tar -xzf "$sources.tar.gz"
    [[ ! -e $sources/build && ! -e $sources/.git ]] || fail "The tarball holds more than sources"
    awk '/^```c$/ && !seen++ { inside = 1; next } /^```/ { inside = 0 } inside' "$sources/README.md" >solver.c
}

# runs_solver FOLDER: the README's first program, which build_consumer has made there.
runs_solver() {
    local total
    total=$(launch 1 "$1/solver" | grep '^total [1-9]')
    mv u.npy alone.npy
    says "$total" launch 2 "$1/solver"
    cmp u.npy alone.npy
}

# depends_on DEB PACKAGE...
depends_on() {
    for name in "${@:2}"; do
        dpkg-deb --field "$1" Depends | tr , '\n' | awk '{ print $1 }' | grep -x "$name" ||
            fail "The package does not depend on $name"
    done
}

tarball_and_debian_package() {
    unpack_tarball
    cmake -S "$sources" -B release -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None -DMPI_C_COMPILER="$mpicc"
    [[ ! -e release/tests && ! -e release/examples && ! -e release/bench ]] || fail "BUILD_TESTING=OFF builds too much"
    cmake --build release
    cmake --install release --prefix "$PWD/local"
    build_consumer from-tarball -DCMAKE_PREFIX_PATH="$PWD/local" -DSOLVER="$PWD/solver.c"
    runs_solver from-tarball
    runs_with_mpi from-tarball/with_mpi

    need dpkg-shlibdeps file
    [[ $mpicc == /usr/bin/* ]] || skip "a Debian package needs Debian's MPI"
    cpack --config release/CPackConfig.cmake
    local deb=(liblading-*-dev_"$version"_*.deb)
    depends_on "$deb" libc6
    if [ "$mpi_name" = MPICH ]; then depends_on "$deb" libmpich-dev 'libmpich[0-9].*'; fi
    if [ "$mpi_name" = "Open MPI" ]; then depends_on "$deb" libopenmpi-dev 'libopenmpi[0-9].*'; fi
    if [[ $(readelf -d release/src/liblading-core.so) == *json-c* ]]; then
        depends_on "$deb" libjson-c-dev 'libjson-c[0-9].*'
    fi

    rm -r "$sources" release local
    dpkg -x "$deb" root
    build_consumer from-deb -DCMAKE_PREFIX_PATH="$PWD/root/usr" -DKINDS=shared -DSOLVER="$PWD/solver.c"
    runs_solver from-deb
    runs_with_mpi from-deb/with_mpi
    runs_with_mpi from-deb/with_mpi_shared
}

fetch_content() {
    need git
    unpack_tarball
    unset "${!GIT_@}" # a hook's would lead to the project's own repository
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C "$sources" init --quiet
    git -C "$sources" add .
    git -C "$sources" -c user.name=test -c user.email=test@example.invalid commit --quiet --message sources
    git -C "$sources" tag release
    build_consumer app -DREPOSITORY="file://$PWD/$sources" -DMPI_C_COMPILER="$mpicc" -DSOLVER="$PWD/solver.c"
    runs_solver app
    runs_with_mpi app/with_mpi
    runs_without_mpi app/without_mpi
    [ ! -e app/_deps/lading-build/tests ] || fail "Lading's tests joined another project"
    cmake --install app --prefix "$PWD/local"
    [ ! -e local ] || fail "Lading's files joined another project's installation"
    cmake app -DLADING_INSTALL=ON
    cmake --build app
    cmake --install app --prefix "$PWD/local"
    [ -e local/include/lading.h ] || fail "LADING_INSTALL=ON installs nothing"
}

# CMake looks as usual, but for a wrapper that does not exist, and for headers and libraries in an empty folder.
without_mpi() {
    mkdir empty
    local configure=(cmake -S "$source_dir" -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None -DMPI_EXECUTABLE_SUFFIX=.none
        -DCMAKE_FIND_ROOT_PATH="$PWD/empty" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY)
    refuses "No working MPI 3.1 or later was found" "${configure[@]}" -B core -DLADING_MPI=ON
    says "so only lading::core is built" "${configure[@]}" -B core -ULADING_MPI
    cmake --build core
    cmake --install core --prefix "$PWD/local"
    refuses "This Lading was built without MPI" build_consumer app -DCMAKE_PREFIX_PATH="$PWD/local"
    build_consumer app -DCOMPONENTS=core
    runs_without_mpi app/without_mpi
}
