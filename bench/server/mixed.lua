-- For wrk: every kind of request about jobs, with jobs that take no time. Each new job is then waited for,
-- moved or cancelled in turn.
local expected = { [200] = true, [202] = true, [400] = true, [409] = true }
local openers = {}
local follow_ups = { { "GET", "?wait_ms=1000" }, { "PATCH", "", '{"priority": 5}' }, { "DELETE", "" } }
local new_jobs = {}
local opened, followed = 0, 0

function init()
    local job = wrk.format("POST", "/jobs", nil, '{"priority": 10, "work_ms": 0}')
    openers = {
        job, job, job,
        wrk.format("POST", "/simulate", nil, '{"work_ms": 0}'),
        wrk.format("POST", "/jobs", nil, '{"work_ms": "wrong"}'),
    }
end

function request()
    local path = table.remove(new_jobs)
    if path then
        followed = followed + 1
        local step = follow_ups[followed % #follow_ups + 1]
        return wrk.format(step[1], path .. step[2], nil, step[3])
    end
    opened = opened + 1
    if opened % 5000 == 0 then return wrk.format("GET", "/metrics") end
    if opened % 5000 == 2500 then return wrk.format("POST", "/weather", nil, '{"runs": 100, "work_ms": 0}') end
    return openers[opened % #openers + 1]
end

function response(status, headers, body)
    if not expected[status] then
        io.stderr:write(status .. " " .. body)
        os.exit(1)
    end
    new_jobs[#new_jobs + 1] = headers["Location"]
end

function done(summary)
    print("requests " .. summary.requests)
    print("microseconds " .. summary.duration)
    local errors = summary.errors
    if summary.requests == 0 or errors.connect + errors.read + errors.write > 0 then os.exit(1) end
end
