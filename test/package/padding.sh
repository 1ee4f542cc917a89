#!/usr/bin/env bash
# No public struct ends in padding. Option structs reach the library with their sizeof, so a later field that
# fitted into the padding would be read, as garbage, from programs that were compiled without it.
source "$(dirname "$0")/common.sh"

# ends_in_padding FILE: whether any struct in it does. Prints those, in GCC's words or Clang's.
ends_in_padding() {
    "$CC" -std=c11 -Wpadded -fsyntax-only -I"$SOURCE_DIR/include" "$1" 2>messages || fail "$(cat messages)"
    grep -E 'padding (struct size|size of)' messages
}

# Clang lays a struct out, and so reports on it, only once its size is needed.
echo 'char size[sizeof(struct { void *pointer; char letter; })];' >padded.c
ends_in_padding padded.c >/dev/null || fail "$CC does not report padding"

{
    printf '#include "%s"\n' "$SOURCE_DIR"/include/precedo/*.h
    sed -n 's/^typedef struct \(precedo_[a-z_]*\) {$/char size_of_\1[sizeof(\1)];/p' "$SOURCE_DIR"/include/precedo/*.h
} >public.c
grep -q 'sizeof(precedo_job)' public.c || fail "the headers' structs were not found"
if ends_in_padding public.c; then fail "move a pointer or a 64-bit field to the end of these structs"; fi
