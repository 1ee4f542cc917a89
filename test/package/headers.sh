#!/usr/bin/env bash
# Each public header compiles alone, twice over, as strict C11 and C++17, and brings in nothing of libck.
source "$(dirname "$0")/common.sh"

strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual -Werror -fsyntax-only -I"$SOURCE_DIR/include")
# The C compiler's own C++ front end, as GCC and Clang warn of different things.
cxx=("$CC" -x c++ -std=c++17)

for path in "$SOURCE_DIR"/include/precedo/*.h; do
    header=precedo/${path##*/}
    printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$header" "$header" >alone.c
    "$CC" -std=c11 "${strict[@]}" -MD -MF included alone.c || fail "$header as C11"
    "${cxx[@]}" -Wold-style-cast "${strict[@]}" alone.c || fail "$header as C++17"
    if grep '/ck_' included; then fail "$header includes libck"; fi
done

"${cxx[@]}" -Wold-style-cast "${strict[@]}" - <<'END' || fail "the duration macros in C++"
#include <precedo/base.h>
static_assert(PRECEDO_US(1) == 1000 && PRECEDO_MS(-1.5) == -1500000 && PRECEDO_SECONDS(1e30) == PRECEDO_FOREVER);
precedo_duration in_nanoseconds(long seconds) { return PRECEDO_SECONDS(seconds); }
END

# The calls have C linkage in C++.
"${cxx[@]}" -Wall -Wextra -Wpedantic -Werror -I"$SOURCE_DIR/include" \
    -c "$SOURCE_DIR/test/package/consumer/main.c" -o main.o
nm --undefined-only main.o >used
grep -q ' precedo_submit$' used || fail "precedo_submit has no C linkage"
if grep '_Z.*precedo' used; then fail "these calls have no C linkage"; fi
