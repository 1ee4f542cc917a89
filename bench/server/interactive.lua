-- For wrk: one user who asks for 20 ms of work, and pauses long enough for the batch to take every core back.
wrk.method = "POST"
wrk.path = "/simulate"
wrk.body = '{"work_ms": 20}'

function delay()
    return math.random(2, 10)
end

function done(summary, latency)
    for kind, count in pairs(summary.errors) do
        if count > 0 then
            io.stderr:write(string.format("%d %s errors\n", count, kind))
            os.exit(1)
        end
    end
    print("p50 " .. latency:percentile(50) / 1000)
    print("p99 " .. latency:percentile(99) / 1000)
end
