#!/usr/bin/env bash
# The checksum example agrees with cksum, and reports a missing folder without losing the rest.
set -euo pipefail
checksum=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

mkdir -p files/inner empty
: >files/a
seq 100000 >"files/b with spaces"
for n in $(seq 100 199); do seq "$n" >"files/inner/$n"; done

cksum files/a files/b* files/inner/* >expected
"$checksum" files >printed 2>errors
cmp expected printed
test ! -s errors
test -z "$("$checksum" empty)"

status=0
"$checksum" files missing >printed 2>errors || status=$?
test "$status" = 1
cmp expected printed
grep -q '^missing: No such file' errors
