precedo_sources(histogram.c metrics.c output.c stats.c timing.c trace.c)
