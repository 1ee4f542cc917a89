precedo_sources(attempt.c bound.c context.c current.c cycle.c ending.c executor.c future.c job.c
                lane.c place.c registry.c repeat.c report.c shutdown.c status.c submit.c timer_thread.c timers.c wait.c
                waiter.c worker.c)
