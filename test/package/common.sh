# shellcheck shell=bash
# Sourced by the test scripts, which precedo_script_test gives CC, SOURCE_DIR and BUILD_DIR.
set -euo pipefail
export LC_ALL=C

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAIL: $*" >&2
    exit 1
}
