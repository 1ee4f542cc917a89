-- What happens when time runs out. The server has no timers of its own, so nodes call in when one is due.

local NODE_DIED = -7101
local TIMERS_PER_CALL = 500

-- After a restart every lease may have run out through no fault of its node, which needs a moment to return.
local RESTART_GRACE_SECONDS, RESTART_EXTENSION = 2, 250000
local restarted

local function just_restarted()
    if restarted == nil then
        local info = redis.pcall('INFO', 'server')  -- The user may not be allowed this.
        local uptime = type(info) == 'string' and info:match('uptime_in_seconds:(%d+)')
        restarted = uptime and tonumber(uptime) < RESTART_GRACE_SECONDS or false
    end
    return restarted
end

-- The job goes back to the place that it had.
local function take_back(job)
    job.progress = 0
    clear_timer(job)
    enqueue(job)
    update(job)
end

local function end_lease(job)
    if just_restarted() then return set_timer(job, now + RESTART_EXTENSION) end
    if job.phase == STOPPING then return finish(job, CANCELLED) end
    job.losses = job.losses + 1
    if job.losses < terms_of(job).max_losses then return take_back(job) end
    local message = 'the node that was running the job died or was cut off, ' ..
                    (job.losses == 1 and 'once' or job.losses .. ' times')
    finish(job, FAILED, pack(ENDING, NODE_DIED, #message, message, 0))
end

-- The job has been ready since its timer was due, however long ago that was.
local function end_delay(job)
    if job.timed == 1 then
        set_timer(job, call('ZSCORE', TIMERS, job.id) + terms_of(job).start_within)
    else
        clear_timer(job)
    end
    enqueue(job)
    update(job)
end

local function expire(job)
    call('ZREM', READY, place_of(job))
    finish(job, EXPIRED)
end

local function first_timer()
    return tonumber(call('ZRANGE', TIMERS, '0', '0', 'WITHSCORES')[2])
end

-- Acts on the timers that are due, and sets next_due. False if some had to be left for the next call.
local function sweep()
    next_due = first_timer()
    if not next_due or next_due > now then return true end
    restarted = nil
    local ids = call('ZRANGEBYSCORE', TIMERS, '-inf', now, 'LIMIT', 0, TIMERS_PER_CALL)
    for i, job in ipairs(load(ids)) do
        if not job then clear_timer({id = ids[i]})
        elseif job.phase == DELAYED then end_delay(job)
        elseif job.phase == QUEUED then expire(job)
        else end_lease(job) end
    end
    commit()
    next_due = first_timer()
    return not next_due or next_due > now
end

-- The time until the next timer, or -1 if there is none.
local function packed_next_due()
    return pack('>i8', next_due and math.max(next_due - now, 0) or -1)
end

-- Keeps the timers going for a submitter, whose job must end on time even if there is no node.
function scripts.tick()
    sweep()
    return packed_next_due()
end
