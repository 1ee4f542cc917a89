-- The stored format, and the changes that a job goes through. The other files build on this one.
--
-- A script gets one key, precedo:{QUEUE}, and one packed request. It returns one packed string. Times are
-- microseconds on the server's clock. ../format.c is the other end of each layout.

local FORMAT = '1'

local DELAYED, QUEUED, RUNNING, STOPPING, ENDED, ENDED_AT_LENGTH = 1, 2, 3, 4, 5, 6
local OK, FAILED, CANCELLED, EXPIRED, OVERRAN = 0, 2, 3, 4, 5

local RECORD = '>c8Bi4I8I4I4BI4BI4Bc0I4c0Bc0I2c0'
local TERMS = '>I8I8I8I8I4I4BB'
local NOTICE_HEAD = '>c8BI4i4I4I4BBI2c0'
local NOTICE = NOTICE_HEAD .. 'I4c0'
local ENDING = '>i4I4c0B'

local NAME_SIZE, STAMP_SIZE = 16, 8
local LONGEST_PUBLISHED = 4096  -- Longer endings are fetched, as the server drops a subscriber that falls behind.
local BYTES_PER_REPLY = 2 ^ 25
local MOST_URGENT = -2 ^ 32

-- These are set anew for each call, by run(). The server offers its libraries only then.
local call, pack, unpack_from
local META     -- hash: format, sequence, and the nodes' urgent_below values
local JOBS     -- hash: id -> record, for each job that has not ended
local WORK     -- hash: id -> what a node needs to run it; never looked into here
local READY    -- sorted set: order .. id, by priority
local TIMERS   -- sorted set: id, by the end of its delay, its start_within or its lease
local RESULT   -- .. id; expiring string: the last notice of a job that has ended
local BELL     -- sorted set that idle nodes block on; .. ':' .. urgent_below for urgent work
local CHANNEL  -- .. name; where a submitter hears of the jobs that it watches
local request, now, sequence, thresholds

---- Records ----

-- stamp:    tells it from every other job, even one that had the same id before it
-- order:    the place among equals, or 0 if the job is to get a new one
-- version:  counts changes, so that a watcher can tell which of two notices is the later
-- timed:    1 if the job may have to end without any node's help, so its watchers must keep the timers going
-- ticket:   the claim that holds it: a node's name and the number of that node's request
-- watchers: submitters' names, end to end
-- about:    the tag and the label
local function decode(id, record)
    local stamp, phase, priority, order, version, attempts, losses, progress, timed, size, ticket, watchers, terms,
          about = unpack_from(RECORD, record)
    return {id = id, stamp = stamp, phase = phase, priority = priority, order = order, version = version,
            attempts = attempts, losses = losses, progress = progress, timed = timed, size = size, ticket = ticket,
            watchers = watchers, terms = terms, about = about}
end

local function encode(job)
    return pack(RECORD, job.stamp, job.phase, job.priority, job.order, job.version, job.attempts, job.losses,
                job.progress, job.timed, job.size, #job.ticket, job.ticket, #job.watchers, job.watchers,
                #job.terms, job.terms, #job.about, job.about)
end

local function terms_of(job)
    local _, start_within, retry_delay, retry_max_delay, retries, jitter, retry_overruns, max_losses =
        unpack_from(TERMS, job.terms)
    return {start_within = start_within, retry_delay = retry_delay, retry_max_delay = retry_max_delay,
            retries = retries, jitter = jitter / 1000000, retry_overruns = retry_overruns == 1,
            max_losses = max_losses}
end

-- The jobs with these ids, and false for each that is unknown or has ended.
local function load(ids)
    local jobs = ids[1] and call('HMGET', JOBS, unpack(ids)) or {}
    for i = 1, #jobs do
        jobs[i] = jobs[i] and decode(ids[i], jobs[i])
    end
    return jobs
end

local function notice_of(job, status, ending)
    ending = ending or ''
    return pack(NOTICE, job.stamp, job.phase, job.version, job.priority, job.attempts, job.progress,
                job.timed, status or OK, #job.about, job.about, #ending, ending)
end

local function place_of(job)
    return pack('>I8', job.order) .. job.id
end

---- Writes ----

-- They are gathered, and commit() makes one command of each kind. Between two commits a job may change once.
local saved, queued, timed, untimed, ended
local stored_sequence
local news       -- by the watchers that it is for
local offered    -- the most urgent priority that idle nodes should hear of
local next_due   -- the earliest timer that this script knows of

local function push(list, first, second)
    local count = #list
    list[count + 1], list[count + 2] = first, second
end

local function flush(command, key, list)
    if not list[1] then return list end
    call(command, key, unpack(list))
    return {}
end

local function commit()
    if sequence ~= stored_sequence then
        call('HSET', META, 'format', FORMAT, 'sequence', sequence)
        stored_sequence = sequence
    end
    saved = flush('HSET', JOBS, saved)
    queued = flush('ZADD', READY, queued)
    timed = flush('ZADD', TIMERS, timed)
    untimed = flush('ZREM', TIMERS, untimed)
    flush('HDEL', WORK, ended)
    ended = flush('HDEL', JOBS, ended)
end

local function tell(watchers, notice)
    local list = news[watchers]
    if list then list[#list + 1] = notice else news[watchers] = {notice} end
end

local function offer(priority)
    if not offered or priority < offered then offered = priority end
end

local function nudge(node, reason)
    local own_bell = META .. ':node:' .. node
    call('ZADD', own_bell, 0, reason)
    call('EXPIRE', own_bell, 60)
end

-- A ring wakes one node, which rings again if it leaves work behind.
local function ring(priority)
    call('ZADD', BELL, '0', '')
    for threshold in thresholds:gmatch('%S+') do
        if priority < tonumber(threshold) then call('ZADD', BELL .. ':' .. threshold, '0', '') end
    end
end

local function conclude()
    commit()
    if offered then ring(offered) end
    for watchers, notices in pairs(news) do
        local message = table.concat(notices)
        for at = 1, #watchers, NAME_SIZE do
            call('PUBLISH', CHANNEL .. watchers:sub(at, at + NAME_SIZE - 1), message)
        end
    end
end

---- Changes ----

local function store(job)
    push(saved, job.id, encode(job))
end

local function update(job)
    job.version = job.version + 1
    store(job)
    if job.watchers ~= '' then tell(job.watchers, notice_of(job)) end
end

local function set_timer(job, due)
    push(timed, due, job.id)
    if not next_due or due < next_due then next_due = due end
end

local function clear_timer(job)
    untimed[#untimed + 1] = job.id
end

local function enqueue(job)
    if job.order == 0 then
        sequence = sequence + 1
        job.order = sequence
    end
    job.phase, job.ticket = QUEUED, ''
    push(queued, job.priority, place_of(job))
    offer(job.priority)
end

local function postpone(job, delay)
    job.phase, job.ticket = DELAYED, ''
    set_timer(job, now + delay)
end

-- Ends a job that is not in READY, and returns its last notice.
local function finish(job, status, ending)
    job.phase, job.timed = ENDED, 0
    local notice = notice_of(job, status, ending)
    call('SET', RESULT .. job.id, notice, 'PX', (unpack_from('>I8', job.terms)))
    ended[#ended + 1] = job.id
    clear_timer(job)
    if job.watchers ~= '' then
        job.phase = ENDED_AT_LENGTH
        tell(job.watchers, #notice <= LONGEST_PUBLISHED and notice or notice_of(job))
    end
    return notice
end

---- Calls ----

local scripts = {}

local function run(keys, arguments)
    call, pack, unpack_from = redis.call, struct.pack, struct.unpack
    if keys[1] ~= META then
        META = keys[1]
        JOBS, WORK, READY, TIMERS = META .. ':jobs', META .. ':work', META .. ':ready', META .. ':timers'
        RESULT, BELL, CHANNEL = META .. ':result:', META .. ':bell', META .. ':to:'
    end
    local meta, time = call('HMGET', META, 'format', 'sequence', 'urgent'), call('TIME')
    if meta[1] and meta[1] ~= FORMAT then
        return redis.error_reply('FORMAT the queue is stored in format ' .. meta[1]:sub(1, 20):gsub('%W', '?') ..
                                 ', and this release knows only format ' .. FORMAT)
    end
    request, now, sequence, thresholds = arguments[2], time[1] * 1000000 + time[2], tonumber(meta[2]) or 0, meta[3] or ''
    saved, queued, timed, untimed, ended, news = {}, {}, {}, {}, {}, {}
    stored_sequence, offered, next_due = meta[1] and sequence, nil, nil

    local reply = scripts[arguments[1]]()
    conclude()
    request = nil
    return reply
end
