-- What a future can ask for.  Request: the verb, a priority, the id and the stamp.  Reply: the verdict, a
-- position, and the job's notice if it changed.

local CANCEL, INTERRUPT, SET_PRIORITY, POSITION = 1, 2, 3, 4
local DONE, TOO_LATE, CANCELLED_BEFORE = 1, 2, 3

local verb, priority, id, stamp

local function is_waiting(job)
    return job.phase == QUEUED or job.phase == DELAYED
end

local function cancel(job)
    if is_waiting(job) then
        call('ZREM', READY, place_of(job))
        return DONE, 0, finish(job, CANCELLED)
    end
    if job.phase == STOPPING then return CANCELLED_BEFORE end
    if verb == CANCEL then return TOO_LATE end
    job.phase, job.timed = STOPPING, 1
    update(job)
    nudge(job.ticket:sub(1, NAME_SIZE), 'stop')
    return DONE, 0, notice_of(job)
end

local function set_priority(job)
    call('ZREM', READY, place_of(job))
    job.priority, job.order = priority, 0
    if job.phase == QUEUED then enqueue(job) end
    update(job)
    return DONE, 0, notice_of(job)
end

local function position(job)
    return DONE, call('ZRANK', READY, place_of(job)) or call('ZCOUNT', READY, '-inf', job.priority)
end

local function look_back()
    local notice = call('GET', RESULT .. id)
    local status = notice and notice:sub(1, STAMP_SIZE) == stamp and select(8, unpack_from(NOTICE, notice))
    if status == CANCELLED then return CANCELLED_BEFORE, 0, notice end
    return TOO_LATE
end

local function steer(job)
    if not job or job.stamp ~= stamp then return look_back() end
    if verb == CANCEL or verb == INTERRUPT then return cancel(job) end
    if not is_waiting(job) then return TOO_LATE end
    if verb == SET_PRIORITY then return set_priority(job) end
    if verb == POSITION then return position(job) end
end

function scripts.steer()
    verb, priority, id, stamp = unpack_from('>Bi4Bc0c8', request)
    if verb >= SET_PRIORITY then sweep() end  -- Jobs whose delay is over have their places first.
    local verdict, ahead, notice = steer(load({id})[1])
    return pack('>BI8', verdict, ahead or 0) .. (notice or '')
end
