#!/usr/bin/env bash
# run.sh FOLDER: starts two of the nodes built there, runs the demo across them, and stops them.
# REDIS_URL names the server.
set -euo pipefail

nodes=()
stop() {
    kill "${nodes[@]}" 2>/dev/null || true
    wait
}
trap stop EXIT

for name in east west; do
    "$1/cluster_node" "$name" &
    nodes+=($!)
done
"$1/cluster_demo"
