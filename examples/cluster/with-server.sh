#!/usr/bin/env bash
# with-server.sh [--SETTING VALUE]... COMMAND...
# Runs the command with REDIS_URL and REDIS_PID naming a new, empty server on loopback, then stops the server.
# Set REDIS_SERVER=valkey-server to use Valkey.
set -euo pipefail

settings=()
while [[ $1 == --* ]]; do
    settings+=("$1" "$2")
    shift 2
done

folder=$(mktemp -d)
server=
stop() {
    if [[ $server ]] && kill -KILL "$server"; then wait "$server" || true; fi
    rm -rf "$folder"
} 2>/dev/null
trap stop EXIT

# Fails if the server exits, as it does when the port is taken.
start() {
    : >"$folder/log"
    "${REDIS_SERVER:-redis-server}" --bind 127.0.0.1 --port "$1" --dir "$folder" --save '' "${settings[@]}" \
        >>"$folder/log" 2>&1 &
    server=$!
    until grep -q 'Ready to accept' "$folder/log"; do
        kill -0 "$server" 2>/dev/null || { server= && return 1; }
        sleep 0.01
    done
}

tries=0
until port=$((20000 + RANDOM % 10000)) && start "$port"; do
    ((++tries < 5)) || { cat "$folder/log" >&2 && exit 1; }
done
REDIS_URL=redis://127.0.0.1:$port REDIS_PID=$server "$@"
