#!/usr/bin/env bash
# consume.sh WAY: builds the programs in consumer/ outside the tree, in one of the ways below, and runs them.
source "$(dirname "$0")/common.sh"

cp -r "$SOURCE_DIR/test/package/consumer" consumer

# The tree is moved after installation, so a path baked into it shows.
install_and_move() {
    DESTDIR=$scratch/staged cmake --install "$BUILD_DIR" --prefix /original >/dev/null
    mv staged/original "$scratch/prefix"
    libdir=$(dirname "$(find "$scratch/prefix" -name libprecedo.so)")
    export PKG_CONFIG_PATH=$libdir/pkgconfig
}

build_with_cmake() {
    cmake -S consumer -B build -G "$GENERATOR" "$@"
    cmake --build build
    build/with_shared
    build/with_static
    needs_shared_library build/with_shared || fail "precedo::precedo is not the shared library"
    if needs_shared_library build/with_static; then fail "precedo::precedo_static is not static"; fi
}

needs_shared_library() {
    [[ $(readelf --dynamic "$1") == *libprecedo.so* ]]
}

has_cluster() {
    [[ -e $libdir/libprecedo-cluster.so ]]
}

way_find_package() {
    install_and_move
    build_with_cmake -Dprecedo_DIR="$libdir/cmake/precedo"
    if has_cluster; then
        build/cluster_shared
        build/cluster_static
    fi
}

way_pkg_config() {
    install_and_move
    read -ra flags < <(pkg-config --cflags --libs precedo)
    "$CC" consumer/main.c "${flags[@]}" -o program
    LD_LIBRARY_PATH=$libdir ./program
    if has_cluster; then
        read -ra flags < <(pkg-config --cflags --libs precedo-cluster)
        "$CC" consumer/cluster.c "${flags[@]}" -o program
        LD_LIBRARY_PATH=$libdir ./program
    fi
}

way_static() {
    install_and_move
    read -ra flags < <(pkg-config --static --cflags --libs precedo)
    "$CC" -static consumer/main.c "${flags[@]}" -o program
    ./program
}

# pkg-config is shown libck alone, which must be enough.
way_fetch_content() {
    mkdir origin modules
    cp -r "$SOURCE_DIR"/{CMakeLists.txt,cmake,include,lib,examples,test} origin
    git -C origin init --quiet
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Snapshot
    cp "$(pkg-config --variable=pcfiledir ck)/ck.pc" modules
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$scratch/modules \
        build_with_cmake -DGIT_URL="file://$scratch/origin" -DGIT_TAG="$(git -C origin rev-parse HEAD)"

    cmake --install build --prefix "$scratch/prefix"
    [[ ! -e prefix ]] || fail "the subproject installs files with its parent"
    [[ ! -e build/compile_commands.json && ! -e build/CPackConfig.cmake ]] || fail "the subproject litters its parent"
}

"way_$1"
