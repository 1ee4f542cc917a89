#!/bin/sh
# Runs a contender against a server of its own. With aof=everysec or aof=always the append-only file is on.
append_only=no
sync=everysec
for argument; do
    case $argument in aof=*) append_only=yes sync=${argument#*=} ;; esac
done
export NODE_PATH="$PWD/bullmq/node_modules"
exec "$BENCH_SOURCE/../examples/cluster/with-server.sh" --appendonly $append_only --appendfsync "$sync" "$@"
