precedo_sources(clock.c cpus.c futex.c pages.c thread.c)
