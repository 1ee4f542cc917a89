-- Stores all of the jobs or, on a full server, none. One whose id is known already is left as it is.
-- Request: the watcher's name or nothing, then the jobs.  Reply: for each that was known already, its index
-- and the stamp that the server has for it.

local SUBMISSION = '>Bc0c8i4I8BBc0I2c0I4c0'

local function read_submissions()
    local watcher, at = unpack_from('>Bc0', request)
    local jobs, ids, results = {}, {}, {}
    while at <= #request do
        local id, stamp, priority, delay, has_deadline, terms, about, work, after = unpack_from(SUBMISSION, request, at)
        local i = #jobs + 1
        jobs[i] = {id = id, stamp = stamp, phase = DELAYED, priority = priority, order = 0, version = 0, attempts = 0,
                   losses = 0, progress = 0, timed = has_deadline, size = #work, ticket = '', watchers = watcher,
                   terms = terms, about = about, delay = delay, work = work}
        ids[i], results[i], at = id, RESULT .. id, after
    end
    return jobs, ids, results
end

local function admit(job, index)
    if job.delay > 0 then
        postpone(job, job.delay + index)  -- Equal timers would fire in the order of their ids.
        offer(MOST_URGENT)  -- An idle node has to learn when to call in.
    else
        if job.timed == 1 then set_timer(job, now + terms_of(job).start_within) end
        enqueue(job)
    end
    store(job)
end

function scripts.submit()
    local jobs, ids, results = read_submissions()
    local records = call('HMGET', JOBS, unpack(ids))
    local some_ended = call('EXISTS', unpack(results)) > 0
    local work, seen, known = {}, {}, {}
    for i, job in ipairs(jobs) do
        -- A record and a notice both start with the stamp.
        local stored = records[i] or seen[job.id] or some_ended and call('GETRANGE', results[i], 0, STAMP_SIZE - 1)
        if stored and stored ~= '' then
            known[#known + 1] = pack('>I4c8', i - 1, stored)
        else
            seen[job.id] = job.stamp
            push(work, job.id, job.work)
            admit(job, i)
        end
    end
    flush('HSET', WORK, work)
    return table.concat(known)
end
