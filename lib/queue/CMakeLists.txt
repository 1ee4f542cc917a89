precedo_sources(heap.c queue.c)
