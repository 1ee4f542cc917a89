#include <criterion/criterion.h>

#include "base/ring.h"
#include "support/support.h"

struct member {
    const char *name;
    struct link link;
};

static const char *spell(struct link *ring) {
    for (struct link *link = ring; link; link = ring_next(ring, link)) {
        cr_assert_eq(link->next->prev, link);
        trail_add(CONTAINER_OF(link, struct member, link)->name);
    }
    return trail_take();
}

Test(ring, members_join_at_either_end_and_leave_from_anywhere) {
    struct member members[] = {{.name = "a"}, {.name = "b"}, {.name = "c"}, {.name = "d"}};
    struct link *ring = NULL;
    ring_prepend(&ring, &members[1].link);
    ring_append(&ring, &members[2].link);
    ring_prepend(&ring, &members[0].link);
    ring_append(&ring, &members[3].link);
    cr_assert_str_eq(spell(ring), "abcd");

    ring_remove(&ring, &members[1].link);
    cr_assert_str_eq(spell(ring), "acd");
    ring_remove(&ring, &members[0].link);
    cr_assert_str_eq(spell(ring), "cd");
    ring_remove(&ring, &members[3].link);
    cr_assert_str_eq(spell(ring), "c");
    ring_remove(&ring, &members[2].link);
    cr_assert_null(ring);
}
