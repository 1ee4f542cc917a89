precedo_sources(bell.c clock.c cpus.c futex.c pages.c thread.c)
