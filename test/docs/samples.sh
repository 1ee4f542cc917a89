#!/usr/bin/env bash
# Compiles every C and C++ sample in the manual, and runs those that are whole programs. samples.awk has the rules.
source "$(dirname "$0")/../package/common.sh"
shopt -s nullglob

for page in "$SOURCE_DIR"/{,docs/}*.md; do
    awk -v prefix="$(basename "$page" .md)" -f "$SOURCE_DIR/test/docs/samples.awk" "$page"
done
compgen -G 'README-*.run.c' >/dev/null || fail "the README has no whole program"

{
    printf '#include <%s.h>\n' assert errno inttypes math signal stdbool stdio stdlib string time unistd
    printf '#include "%s"\n' "$SOURCE_DIR"/include/precedo/*.h
    echo 'precedo_executor *executor; precedo_future *future;'
} >prelude.h

compile=("$CC" -Wall -Wextra -Wpedantic -Werror -I"$SOURCE_DIR/include" ${SANITIZE:+"-fsanitize=$SANITIZE"})
libraries=()
for library in "$BUILD_DIR"/lib/{,*/}libprecedo*.so; do libraries+=("$library" "-Wl,-rpath,${library%/*}"); done

for fragment in *.fragment.c; do
    "${compile[@]}" -std=c11 -D_GNU_SOURCE -Wno-unused-{function,variable,parameter,but-set-variable} -c "$fragment"
done
for program in *.run.c *.link.c; do
    "${compile[@]}" "$program" "${libraries[@]}" -pthread -lm -o "${program%.c}"
done
for program in *.cpp; do
    "${compile[@]}" -std=c++17 "$program" "${libraries[@]}" -pthread -lstdc++ -lm -o "${program%.cpp}"
done
for program in *.run; do
    "./$program" || fail "${program%.run} exits with $?"
done
echo "Checked:" ./*.c ./*.cpp
