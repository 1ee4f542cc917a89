#!/usr/bin/env bash
# deb.sh PACKAGE: installs the package under a scratch root, runs a program built against it, and removes it.
package=$(readlink -f "$1")
consumer=$(readlink -f "$(dirname "$0")/consumer/main.c")
source "$(dirname "$0")/common.sh"

apt-get install --simulate "$package" >/dev/null || fail "this system cannot meet the package's dependencies"

# The scratch root's database is empty, so dpkg cannot see the dependencies that apt has just checked.
scratch_dpkg() {
    PATH=$scratch/bin:$PATH:/usr/sbin:/sbin dpkg --root="$scratch/root" --log=/dev/null \
        --force-not-root --force-depends --force-script-chrootless "$@" >log 2>&1 || fail "$(cat log)"
}

mkdir -p root/var/lib/dpkg bin
ln -s "$(type -P true)" bin/ldconfig # The package's scripts must leave this machine's linker cache alone.
scratch_dpkg --install "$package"

libdir=$(dirname "$(find "$scratch/root" -name libprecedo.so)")
read -ra flags < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs precedo)
"${CC:-cc}" "$consumer" "${flags[@]}" -o program
LD_LIBRARY_PATH=$libdir ./program
compgen -G 'root/usr/share/man/man3/precedo_submit.3*' >/dev/null || fail "the package has no man pages"

scratch_dpkg --purge "$(dpkg-deb --field "$package" Package)"
[[ ! -e root/usr ]] || fail "removing the package leaves files behind"
