#!/usr/bin/env bash
# measure.sh BUILD_DIR: runs the tests that drive the core, and reports which of its branches they took.
set -euo pipefail
build=$1
tests='^(base|queue|core_.*|compose.*|map|observe|fault.*|stress)$'

ctest --test-dir "$build" --show-only -R "$tests" | sed -n 's/^ *Test *#[0-9]*: \([a-z_]*\)$/test_\1/p' |
    xargs cmake --build "$build" --target
find "$build" -name '*.gcda' -delete
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" -R "$tests"
gcovr --root . --filter 'lib/(base|queue|core)/' --branches --exclude-branches-by-pattern '\s*assert\(.*' \
    --html-details "$build/report.html" --txt - --print-summary --fail-under-branch 95 "$build/test/CMakeFiles"
echo "Each branch is shown in $build/report.html"
