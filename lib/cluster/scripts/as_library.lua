-- The last part for FUNCTION LOAD, which sets all of the above up once. A full server refuses only new jobs, so
-- that it still drains.
redis.register_function('@LIBRARY@_add', run)
redis.register_function({function_name = '@LIBRARY@', callback = run, flags = {'allow-oom'}})
