#!/usr/bin/env bash
# Each public header compiles alone, twice over, as strict C11 and C++17, and brings in nothing of libck.
source "$(dirname "$0")/common.sh"

strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual -Werror -fsyntax-only -I"$SOURCE_DIR/include")

for path in "$SOURCE_DIR"/include/precedo/*.h; do
    header=precedo/${path##*/}
    printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$header" "$header" >alone.c
    "$CC" -std=c11 "${strict[@]}" -MD -MF included alone.c || fail "$header as C11"
    "${CXX:-c++}" -std=c++17 -Wold-style-cast "${strict[@]}" -x c++ alone.c || fail "$header as C++17"
    if grep '/ck_' included; then fail "$header includes libck"; fi
done

# The macros work in C++, and the calls have C linkage there.
"${CXX:-c++}" -std=c++17 -Wall -Wextra -Wpedantic -Werror -I"$SOURCE_DIR/include" \
    -c -x c++ "$SOURCE_DIR/test/package/consumer/main.c" -o main.o
nm --undefined-only main.o >used
grep -q ' precedo_submit$' used || fail "precedo_submit has no C linkage"
if grep '_Z.*precedo' used; then fail "these calls have no C linkage"; fi
