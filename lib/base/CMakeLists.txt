precedo_sources(lock.c pool.c sized.c text.c)
