-- Stores all of the jobs or, on a full server, none. One whose id is known already is left as it is.
-- Request: the watcher's name or nothing, then the jobs.  Reply: for each that was known already, its index
-- and the notice of the job that has its id.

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

-- A long ending has to be fetched, so it gets as long to live as the new job's would have.
local function last_notice(job)
    local key = RESULT .. job.id
    local notice = call('GETRANGE', key, 0, LONGEST_PUBLISHED)
    if #notice <= LONGEST_PUBLISHED then return notice ~= '' and notice end
    call('PEXPIRE', key, math.max(call('PTTL', key), (unpack_from('>I8', job.terms))))
    local stamp, _, version, priority, attempts, progress, _, _, about = unpack_from(NOTICE_HEAD, notice)
    return notice_of({stamp = stamp, phase = ENDED_AT_LENGTH, version = version, priority = priority,
                      attempts = attempts, progress = progress, timed = 0, about = about})
end

function scripts.submit()
    local jobs, ids, results = read_submissions()
    local records = call('HMGET', JOBS, unpack(ids))
    local some_ended = call('EXISTS', unpack(results)) > 0
    local fresh, work, seen, known = {}, {}, {}, {}
    for i, job in ipairs(jobs) do
        local first = records[i] and decode(job.id, records[i]) or seen[job.id]
        local notice = first and notice_of(first) or some_ended and last_notice(job)
        if notice then
            known[#known + 1] = pack('>I4', i - 1) .. notice
        else
            seen[job.id], fresh[#fresh + 1] = job, job
            push(work, job.id, job.work)
        end
    end
    flush('HSET', WORK, work)  -- This is the write that a full server refuses.
    sweep()  -- Jobs whose delay is over are ahead of these.
    for i, job in ipairs(fresh) do admit(job, i) end
    return table.concat(known)
end
