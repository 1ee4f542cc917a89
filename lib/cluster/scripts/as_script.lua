-- The last part for EVAL, which sets all of the above up for each call. A full server refuses a script only if its
-- first write could take memory, so all but submit begin with one that cannot.
if ARGV[1] ~= 'submit' then redis.call('ZREM', KEYS[1] .. ':timers', '') end
return run(KEYS, ARGV)
