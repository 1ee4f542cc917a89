#!/bin/sh
# install-peer.sh FOLDER: installs BullMQ there, from npm, unless these very versions are there already.
set -eu
here=$(dirname "$0")
if cmp -s "$here/package-lock.json" "$1/installed.json"; then exit; fi
mkdir -p "$1"
cp "$here/package.json" "$here/package-lock.json" "$1"
npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund
cp "$here/package-lock.json" "$1/installed.json"
