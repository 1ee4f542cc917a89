precedo_sources(bell.c clock.c cpus.c fence.c futex.c pages.c thread.c)
