#!/usr/bin/env bash
# Dropping the value of these calls would lose a job or a failure, so it must draw a warning by default.
source "$(dirname "$0")/common.sh"

compiles() {
    printf '#include <precedo/precedo.h>\nint f(precedo_executor *e, precedo_fn *run, precedo_job *job) { %s; return 0; }\n' "$1" |
        "$CC" -std=c11 -Werror -I"$SOURCE_DIR/include" -c -x c - -o /dev/null 2>messages
}

for call in 'precedo_submit(e, 0, run, 0, 0)' 'precedo_submit_job(e, job, 0)' 'precedo_fail(1, "why")' 'precedo_yield()'; do
    compiles "return $call" || fail "$call does not compile: $(cat messages)"
    if compiles "$call"; then fail "ignoring $call draws no warning"; fi
    grep -q unused-result messages || fail "ignoring $call: $(cat messages)"
done
