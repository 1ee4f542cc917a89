precedo_sources(heap.c queue.c sort.c)
