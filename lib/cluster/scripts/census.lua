-- Counts the jobs. It also publishes, so that a new client learns at once if it may not.
-- Reply: how many are queued, and how many have not ended.

function scripts.census()
    call('PUBLISH', CHANNEL, '')
    return pack('>I8I8', call('ZCARD', READY), call('HLEN', JOBS))
end
