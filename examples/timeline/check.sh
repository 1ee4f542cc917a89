#!/usr/bin/env bash
# check.sh DEMO TIMELINE: the demo's trace can be drawn, and a known trace is drawn with the right words.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$1" --trace "$folder/demo.json"
(($("$2" <"$folder/demo.json" | grep -c '<rect') == 18))

"$2" >"$folder/known.svg" <<'END'
{"traceEvents": [
{"ph": "M", "tid": 1, "name": "thread_name", "args": {"name": "worker 0"}},
{"ph": "X", "tid": 1, "name": "old", "ts": 0, "dur": 3000, "args": {"priority": 10, "waited_us": 0}},
{"ph": "X", "tid": 1, "name": "<a&b>", "ts": 3000, "dur": 3000, "args": {"priority": -10, "waited_us": 2000}},
{"ph": "X", "tid": 1, "name": "passed", "ts": 6000, "dur": 3000, "args": {"priority": 10, "waited_us": 6000}},
{"ph": "X", "tid": 1, "name": "late", "ts": 9000, "dur": 3000, "args": {"priority": 10, "waited_us": 1000}}]}
END
grep -qF '&lt;a&amp;b> arrives, overtakes 1 queued job and starts in 2.0 ms' "$folder/known.svg"

if "$2" <<<'{}' 2>"$folder/error"; then exit 1; fi
grep -q 'no jobs' "$folder/error"
