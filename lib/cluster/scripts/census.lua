-- Counts the jobs. It also writes and publishes, so that a new client learns at once if it may not.
-- Reply: how many are queued, and how many have not ended.

proceed_when_full()
call('PUBLISH', CHANNEL, '')
conclude()
return pack('>I8I8', call('ZCARD', READY), call('HLEN', JOBS))
