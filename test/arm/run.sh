#!/usr/bin/env bash
# run.sh BUILD_DIR [CTEST OPTION]...: cross-builds this folder's project and runs it under qemu.
set -euo pipefail
build=$1

# The core uses only libck's headers. Those for arm64 differ from the host's in ck_md.h alone, which names the
# memory model, so nothing has to be installed for another architecture.
mkdir -p "$build/ck"
dpkg-query -L libck-dev | sed -n 's|^/usr/include/\(.*\.h\)$|\1|p' |
    (cd /usr/include && xargs cp --parents --preserve=timestamps -t "$build/ck")
sed 's/CK_MD_TSO/CK_MD_RMO/; /define CK_MD_VMA_BITS /d' /usr/include/ck_md.h >"$build/ck/ck_md.h"
touch -r /usr/include/ck_md.h "$build/ck/ck_md.h"
printf 'Name: ck\nDescription: Headers only\nVersion: 0\nCflags: -I"%s"\n' "$build/ck" >"$build/ck/ck.pc"

PKG_CONFIG_LIBDIR=$build/ck cmake -S "$(dirname "$0")" -B "$build" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CROSSCOMPILING_EMULATOR='qemu-aarch64;-L;/usr/aarch64-linux-gnu'
cmake --build "$build"
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:2}"
