#!/usr/bin/env bash
# The explorer must find each bug in scenarios/broken.c, name it, and print a schedule that replays it.
set -euo pipefail
explorer=$1

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# finds SCENARIO MESSAGE [OPTION]...
finds() {
    local report schedule replay
    report=$("$explorer" "${@:3}" "broken/$1") && fail "broken/$1 passed"
    [[ $report == *"$2"* ]] || fail "broken/$1 should say '$2':" "$report"
    [[ $1 != missed_race ]] || return 0

    schedule=$(sed -n 's/.* --replay \([^ ]*\) .*/\1/p' <<<"$report")
    replay=$("$explorer" --replay "$schedule" "broken/$1") && fail "broken/$1 passed in its replay"
    [[ $replay == *"$2"* && $replay == *"(broken.c:"* ]] ||
        fail "the replay of broken/$1 should say '$2', and where:" "$replay"
}

for search in --random=0 --no-merge; do
    finds lost_wake_up 'lost wake-up' $search --deeper 1
    finds spurious_wake_up 'is false' $search --deeper 1
    finds timeout 'is false' $search
    finds two_preemptions 'is false' $search --deeper 1
done
finds data_race 'data race' --random 0
finds livelock 'livelock' --random 0
finds missed_race 'every schedule agreed'
finds use_after_free 'use after free' --random 0
finds leak 'leak of' --random 0

# One preemption is too few for this one, which leaves it to the random schedules.
"$explorer" --random 0 broken/two_preemptions >/dev/null || fail "the bound on preemptions was not kept"
finds two_preemptions 'is false'
