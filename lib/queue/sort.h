#ifndef PRECEDO_QUEUE_SORT_H
#define PRECEDO_QUEUE_SORT_H

#include "queue/item.h"

/* Sorts a chain of items, linked through link.next and ended by NULL. Equals keep their order. */
struct link *sort_by_priority(struct link *chain);

#endif
