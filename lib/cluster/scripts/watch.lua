-- Says how jobs stand, and has a submitter told of their changes from now on.
-- Request: the watcher's name, then ids.  Reply: a notice for each, empty if the job is unknown. It stops
-- early once it is long.

-- Those that are not listening are dropped. One that comes back watches its jobs again.
local function add_watcher(job, watcher)
    local others = {}
    for at = 1, #job.watchers, NAME_SIZE do
        local name = job.watchers:sub(at, at + NAME_SIZE - 1)
        if name == watcher then return end
        if call('PUBLISH', CHANNEL .. name, '') > 0 then others[#others + 1] = name end
    end
    job.watchers = table.concat(others) .. watcher
    store(job)
end

function scripts.watch()
    local watcher, at = unpack_from('>Bc0', request)
    local ids = {}
    while at <= #request do
        ids[#ids + 1], at = unpack_from('>Bc0', request, at)
    end

    local reply, size = {}, 0
    for i, job in ipairs(load(ids)) do
        if job then add_watcher(job, watcher) end
        local notice = job and notice_of(job) or call('GET', RESULT .. ids[i]) or ''
        push(reply, pack('>I4', #notice), notice)
        size = size + #notice
        if size >= BYTES_PER_REPLY then break end
    end
    return table.concat(reply)
end
