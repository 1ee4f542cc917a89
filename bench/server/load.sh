#!/usr/bin/env bash
# load.sh latency [SIMSERVER OPTION]... | redis | memory
# Starts simserver on loopback, loads it with wrk, and prints figures for the runner.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
simserver=../examples/simserver/simserver
workers=$(nproc)
folder=$(mktemp -d)
started=()

stop() {
    if ((${#started[@]})); then kill "${started[@]}"; fi
    wait
    rm -rf "$folder"
}
trap stop EXIT

# start OPTION...: sets `url`.
start() {
    local log=$folder/${#started[@]}
    : >"$log"
    "$simserver" --port 0 --workers "$workers" --grace 0 "$@" >>"$log" 2>&1 &
    started+=($!)
    until url=$(grep -o 'http://.*' "$log"); do
        kill -0 $! || { cat "$log" >&2 && exit 1; }
        sleep 0.01
    done
}

# jobs_in STATE URL
jobs_in() {
    curl -fsS --noproxy '*' "$2/metrics" | awk -v name="precedo_jobs{executor=\"jobs\",state=\"$1\"}" '$1 == name { print $2 }'
}

# time_requests URL: that of the process whose workers run the batch.
time_requests() {
    curl -fsS --noproxy '*' -o /dev/null -d '{"runs": 10100, "work_ms": 2000}' "$url/weather"
    until (($(jobs_in running "$1") >= workers)); do sleep 0.01; done
    wrk --threads 1 --connections 1 --duration 12 --timeout 10 --script "$here/interactive.lua" "$url"
    # The backlog must have lasted to the end.
    (($(curl -fsS --noproxy '*' "$url/weather" | grep -oP '"unfinished": \K\d+') >= 10000))
}

resident_kib() {
    awk '$1 == "VmRSS:" { print $2 }' "/proc/${started[0]}/status"
}

# load_until COUNT: wrk runs for a time, not for a count, so this goes a second at a time.
load_until() {
    while ((requests < $1)); do
        wrk --threads 1 --connections 32 --duration 1 --script "$here/mixed.lua" "$url" >"$folder/wrk"
        requests=$((requests + $(awk '$1 == "requests" { print $2 }' "$folder/wrk")))
        microseconds=$((microseconds + $(awk '$1 == "microseconds" { print $2 }' "$folder/wrk")))
    done
}

case $1 in
latency)
    start "${@:2}"
    time_requests "$url"
    ;;
redis)
    "$here/../../examples/cluster/with-server.sh" bash "$0" front-end-and-node
    ;;
front-end-and-node)
    start --redis "$REDIS_URL" --node
    node_url=$url
    start --redis "$REDIS_URL"
    time_requests "$node_url"
    ;;
memory)
    start
    requests=0 microseconds=0
    load_until 100000
    echo "early $(resident_kib)"
    load_until 1000000
    echo "late $(resident_kib)"
    awk "BEGIN { print \"us\", $microseconds / $requests }"
    ;;
*) exit 2 ;;
esac
