#!/usr/bin/env bash
# run.sh DIRECTORY [PATTERN]
# Plants each bug of bugs.sh whose name matches in a copy of the source, and expects the explorer to catch it.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
source_copy=$1/source
build=$1/build
wanted=${2:-*}
explorer=$build/test/explore/test_explore
planted=0 caught=0

# Copies only what differs, so that a second run builds little.
copy_source() {
    local file
    mkdir -p "$source_copy"
    while IFS= read -r file; do
        [[ -e $here/../../$file ]] || rm "$source_copy/$file"
    done < <(cd "$source_copy" && find . -type f)
    while IFS= read -r file; do
        cmp -s "$here/../../$file" "$source_copy/$file" || install -D "$here/../../$file" "$source_copy/$file"
    done < <(cd "$here/../.." && find . \( -name .git -o -name 'build*' -type d \) -prune -o -type f -print)
}

build_explorer() {
    cmake --build "$build" --target test_explore >"$build/log" 2>&1 || { cat "$build/log" >&2 && false; }
}

# substitute FILE OLD NEW: OLD must occur exactly once, however it is spaced.
substitute() {
    OLD=$2 NEW=$3 perl -0777 -pi -e '
        my $pattern = join "\\s*", map quotemeta, $ENV{OLD} =~ /\w+|\S/g;
        $found = s/$pattern/$ENV{NEW}/g;
        END { $? = $found != 1 }' "$1"
}

# Prints how the scenario fails, provided that the schedule which the explorer gives fails again.
failure_of() {
    local report schedule
    report=$("$explorer" "$1" 2>/dev/null) && return 1
    schedule=$(sed -n 's/.* --replay \([^ ]*\) .*/\1/p' <<<"$report")
    [[ $schedule && $("$explorer" --replay "$schedule" "$1" 2>/dev/null) == *"${report%%$'\n'*}"* ]] || return 1
    sed -n '1s/^FAILED //p' <<<"$report"
}

# bug NAME SCENARIO FILE OLD NEW
bug() {
    # shellcheck disable=SC2053 # It is a pattern.
    [[ $1 == $wanted ]] || return 0
    local file=$source_copy/lib/$3 verdict
    planted=$((planted + 1))
    if ! "$build/original" "$2" >/dev/null; then
        verdict="$2 FAILS WITHOUT IT"
    elif ! substitute "$file" "$4" "$5"; then
        verdict="DOES NOT APPLY to lib/$3"
    elif ! build_explorer; then
        verdict="DOES NOT BUILD"
    elif verdict="caught by $(failure_of "$2")"; then
        caught=$((caught + 1))
    else
        verdict="SURVIVES $2"
    fi
    cp "$here/../../lib/$3" "$file"
    printf '%-44s %.110s\n' "$1" "$verdict"
}

copy_source
cmake -S "$source_copy" -B "$build" -G Ninja --log-level=WARNING -DPRECEDO_BUILD_EXAMPLES=OFF >/dev/null
build_explorer
cp "$explorer" "$build/original"
# shellcheck source=test/mutants/bugs.sh
source "$here/bugs.sh"
echo "$caught of $planted mutants caught"
((planted > 0 && caught == planted))
