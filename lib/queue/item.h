/* What a queue's owner embeds in each thing that it queues. */
#ifndef PRECEDO_QUEUE_ITEM_H
#define PRECEDO_QUEUE_ITEM_H

#include <stdint.h>

#include "base/ring.h"

/* Values of `place` from here up are the owner's, for an item that is in no queue. */
#define QUEUE_OUTSIDE (UINT32_C(1) << 30)

struct queue_item {
    union {
        struct link link;
        struct {
            struct queue_item *next;
            uint64_t ticket;
        } spilled;
    };
    int priority;   /* Set by the owner, and fixed while the item is queued. */
    uint32_t place; /* The id of its run. */
};

static inline struct queue_item *item_at(struct link *link) {
    return CONTAINER_OF(link, struct queue_item, link);
}

#endif
