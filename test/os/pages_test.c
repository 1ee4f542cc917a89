#include <criterion/criterion.h>
#include <string.h>

#include "os/pages.h"
#include "support/support.h"

Test(pages, come_zeroed_and_huge_ones_aligned) {
    static const size_t sizes[] = {100, 4096, HUGE_PAGE, HUGE_PAGE + 4096, 3 * HUGE_PAGE};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        char *const pages = pages_map(sizes[i]);
        cr_assert_not_null(pages);
        if (sizes[i] % HUGE_PAGE == 0) cr_assert_eq((uintptr_t)pages % HUGE_PAGE, 0);
        cr_assert(pages[0] == 0 && pages[sizes[i] - 1] == 0);
        pages_unmap(pages, sizes[i]);
    }
}

Test(pages, go_back_to_the_kernel) {
    char *const pages = pages_map(16 * MIB);
    pages_expect_use(pages, 16 * MIB);
    memset(pages, 1, 16 * MIB);
    const size_t while_mapped = resident_bytes();
    pages_unmap(pages, 16 * MIB);
    cr_assert_lt(resident_bytes(), while_mapped - 12 * MIB);
}

Test(pages, too_many_give_null) {
    cr_assert_null(pages_map((size_t)1 << 62));
}
