precedo_sources(callback.c completions.c promise.c submit.c wait.c)
