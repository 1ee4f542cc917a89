#!/usr/bin/env bash
# The libraries define exactly the functions that the headers mark PRECEDO_API, and nothing else.
source "$(dirname "$0")/common.sh"

# declared HEADER: the exported functions that it declares, with those of the headers it includes.
declared() {
    "$CC" -E -P -I"$SOURCE_DIR/include" "$SOURCE_DIR/include/precedo/$1" | tr '\n;' ' \n' |
        grep 'visibility("default")' | grep -oP '^.*?\b\Kprecedo_\w+(?=\()' | sort -u
}

# defined FILE [NM OPTION]: its global symbols, less the version's own.
defined() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 && $2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort
}

# check LIBRARY EXPECTED
check() {
    local shared archive
    shared=$(find "$BUILD_DIR/lib" -name "$1.so")
    archive=${shared%.so}.a
    defined "$shared" --dynamic | diff "$2" - || fail "$1.so and its headers differ"
    defined "$archive" | diff "$2" - || fail "$1.a and its headers differ"

    readelf --dynamic "$shared" >dynamic
    grep -q "soname: \[$1\.so\.[0-9]\+\]" dynamic || fail "$1.so has no versioned soname"
    readelf --section-headers "$archive" >sections || fail "$1.a is not machine code"
    if grep -F .gnu.lto_ sections; then fail "$1.a holds compiler bytecode"; fi
}

declared precedo.h >core
check libprecedo core
if grep NEEDED dynamic | grep -vE '\[(libck|libc|libm|libpthread|ld-linux)[.-]'; then
    fail "libprecedo.so needs more than libc and libck"
fi

if [[ $(find "$BUILD_DIR/lib" -name libprecedo-cluster.so) ]]; then
    declared cluster.h | comm -23 - core >cluster
    check libprecedo-cluster cluster
fi
