#!/usr/bin/env bash
# abi.sh BUILD_DIR [update]: compares each shared library's ABI with its baseline in abi/, or rewrites that.
build=$(readlink -f "$1")
here=$(readlink -f "$(dirname "$0")")
source "$(dirname "$0")/common.sh"

action=${2:-check}
[[ $action == check || $action == update ]] || fail "expected 'update' or nothing, not '$action'"

for name in libprecedo $([[ -d $here/../../lib/cluster ]] && echo libprecedo-cluster); do
    baseline=$here/abi/$name.abi
    abidw --headers-dir "$here/../../include" --drop-private-types --exported-interfaces-only --type-id-style hash \
        --no-corpus-path --no-comp-dir-path --no-show-locs --short-locs --no-architecture --no-elf-needed \
        --out-file current.abi "$(find "$build/lib" -name "$name.so")"
    if [[ $action == update ]]; then
        cp current.abi "$baseline"
    else
        abidiff "$baseline" current.abi ||
            fail "$name differs from its baseline. If programs built earlier still work, run ./dev abi update."
    fi
    echo "$name: the ABI matches its baseline"
done
