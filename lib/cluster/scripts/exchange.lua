-- All that a node has to say, in one call: it reports attempts, renews leases and claims jobs for idle workers.
--
-- Request: a header, then entries.  Reply: the time until the next timer, whether jobs were seen left in the
-- queue, a byte for each renewal that says whether the job must stop, then the claimed jobs.

local HEADER = '>c24I8I4I4Bi4BB'
local ENTRY = '>Bc0c24BI4I4c0'
local CLAIM = '>Bc0c24i4I4I2c0I4'
local STILL_RUNNING = 255  -- in place of a status

local SUSPECT_AFTER, SUSPECT_DELAY = 2, 250000

local ticket, node, lease_end, workers, urgent_workers, urgent_below

---- Reports and renewals ----

local function back_off(job, terms)
    local earlier_retries = job.attempts - job.losses - 1
    local delay = math.min(terms.retry_delay * 2 ^ math.min(earlier_retries, 60), terms.retry_max_delay)
    local chance = (now + job.order * 7919) % 1009 / 1009  -- Before Redis 7, math.random repeats in each call.
    return math.floor(delay * (1 - terms.jitter * chance))
end

local function retry(job, status)
    local terms = terms_of(job)
    if job.attempts - job.losses > terms.retries then return false end
    if status == OVERRAN and not terms.retry_overruns then return false end
    postpone(job, back_off(job, terms))  -- Even for no time, so that it queues behind delays that are over.
    job.order, job.progress = 0, 0
    update(job)
    return true
end

-- An attempt that was cancelled on the node alone does not count: the node is shutting down.
local function report(job, entry)
    job.progress = entry.progress
    if job.phase == STOPPING then
        finish(job, CANCELLED, entry.ending)
    elseif entry.status == CANCELLED then
        job.attempts = job.attempts - 1
        take_back(job)
    elseif entry.status == OK or not retry(job, entry.status) then
        finish(job, entry.status, entry.ending)
    end
end

local function renew(job, entry)
    job.progress = entry.progress
    set_timer(job, lease_end)
    update(job)
end

local function read_entries(at)
    local entries, ids = {}, {}
    while at <= #request do
        local id, claim, status, progress, ending, after = unpack_from(ENTRY, request, at)
        local i = #ids + 1
        entries[i], ids[i], at = {ticket = claim, status = status, progress = progress, ending = ending}, id, after
    end
    return entries, ids
end

-- Only the claim that holds a job is heard, so a stale node changes nothing and a repeated report is harmless.
local function hear_entries(at, reply)
    local entries, ids = read_entries(at)
    for i, job in ipairs(load(ids)) do
        local entry = entries[i]
        local holds = job and job.ticket == entry.ticket
        if entry.status == STILL_RUNNING then
            if holds then renew(job, entry) end
            reply[#reply + 1] = holds and job.phase == RUNNING and '\0' or '\1'
        elseif holds then
            report(job, entry)
        end
    end
    commit()
end

---- Claims ----

-- A job that kills its node takes the node's other jobs with it. So that those do not fail along with it, a
-- node runs only one job at a time that has lost several nodes.
local taking_suspect

local function may_take_suspect(job)
    local key = META .. ':suspect:' .. node
    local other = load({call('GET', key) or nil})[1]
    if taking_suspect or (other and other.ticket:sub(1, NAME_SIZE) == node) then return false end
    call('SET', key, job.id, 'EX', 86400)
    taking_suspect = true
    return true
end

local function has_worker_for(job)
    return workers > 0 or (urgent_workers > 0 and job.priority < urgent_below)
end

-- Watchers hear of it with the first renewal, which a short job never has.
local function lease_out(job, until_text)
    if urgent_workers > 0 and job.priority < urgent_below then
        urgent_workers = urgent_workers - 1
    else
        workers = workers - 1
    end
    job.phase, job.ticket, job.timed, job.attempts = RUNNING, ticket, 0, job.attempts + 1
    job.version = job.version + 1
    push(timed, until_text, job.id)
    store(job)
end

-- Takes jobs from the head of the queue for as long as there are workers for them.
local function take_jobs()
    local ids = call('ZRANGE', READY, '0', workers + urgent_workers)  -- One more, to see what is left.
    for i = 1, #ids do ids[i] = ids[i]:sub(9) end
    local taken, removed, size, until_text = {}, 0, 0, string.format('%d', lease_end)
    for _, job in ipairs(load(ids)) do
        if job and (size >= BYTES_PER_REPLY or not has_worker_for(job)) then
            offered = job.priority
            break
        end
        removed = removed + 1
        if job and (job.losses < SUSPECT_AFTER or may_take_suspect(job)) then
            lease_out(job, until_text)
            taken[#taken + 1], size = job, size + job.size
        elseif job then
            postpone(job, SUSPECT_DELAY)
            update(job)
        end
    end
    if removed == #ids then offered = removed > #taken and MOST_URGENT or nil end
    if removed > 0 then call('ZREMRANGEBYRANK', READY, '0', removed - 1) end
    return taken
end

local function claim(reply)
    local jobs, ids = take_jobs(), {}
    if not jobs[1] then return end
    for i, job in ipairs(jobs) do ids[i] = job.id end
    for i, work in ipairs(call('HMGET', WORK, unpack(ids))) do
        local job = jobs[i]
        work = work or ''
        push(reply, pack(CLAIM, #job.id, job.id, ticket, job.priority, job.attempts, #job.about, job.about, #work),
             work)
    end
end

local function list_threshold()
    local word = ' ' .. urgent_below .. ' '
    if thresholds:find(word, 1, true) then return end
    thresholds = thresholds .. word
    call('HSET', META, 'urgent', thresholds)
end

function scripts.exchange()
    local lease, keeps_urgent, unpark, leaving, at
    ticket, lease, workers, urgent_workers, keeps_urgent, urgent_below, unpark, leaving, at = unpack_from(HEADER, request)
    node, lease_end, taking_suspect = ticket:sub(1, NAME_SIZE), now + lease, false

    if keeps_urgent == 1 then list_threshold() end
    local reply = {''}
    hear_entries(at, reply)
    local swept = sweep()
    if workers + urgent_workers > 0 then
        if swept then claim(reply) else offer(MOST_URGENT) end  -- This call may have used a ring up.
    end
    if unpark == 1 then nudge(node, 'unpark') end
    if leaving == 1 then offer(MOST_URGENT) end  -- Another node has to take over the timers.
    reply[1] = packed_next_due() .. (offered and '\1' or '\0')
    return table.concat(reply)
end
