-- Stores all of the jobs or, on a full server, none. One whose id is known already is left as it is.
-- Request: the watcher's name or nothing, then the jobs.  Reply: how many were known already.

local SUBMISSION = '>Bc0i4I8BBc0I2c0I4c0'

local function read_submissions()
    local watcher, at = unpack_from('>Bc0', request)
    local jobs, ids, results = {}, {}, {}
    while at <= #request do
        local id, priority, delay, has_deadline, terms, about, work, after = unpack_from(SUBMISSION, request, at)
        local i = #jobs + 1
        jobs[i] = {id = id, phase = DELAYED, priority = priority, order = 0, version = 0, attempts = 0, losses = 0,
                   progress = 0, timed = has_deadline, size = #work, ticket = '', watchers = watcher,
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
    local work, seen, known = {}, {}, 0
    for i, job in ipairs(jobs) do
        if records[i] or seen[job.id] or (some_ended and call('EXISTS', results[i]) == 1) then
            known = known + 1
        else
            seen[job.id] = true
            push(work, job.id, job.work)
            admit(job, i)
        end
    end
    flush('HSET', WORK, work)
    return pack('>I4', known)
end
