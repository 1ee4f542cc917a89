#include <criterion/criterion.h>

#include "base/sized.h"

Test(sized, what_an_older_program_lacks_is_zero) {
    char ours[4] = {9, 9, 9, 9};
    cr_assert(sized_copy(ours, 4, "\1\2\3\4", 2));
    cr_assert_arr_eq(ours, "\1\2\0\0", 4);
    cr_assert(sized_copy(ours, 4, NULL, 4));
    cr_assert_arr_eq(ours, "\0\0\0\0", 4);
}

Test(sized, a_newer_program_may_not_set_what_is_unknown) {
    char ours[2];
    cr_assert(sized_copy(ours, 2, "\1\2\0\0", 4));
    cr_assert_arr_eq(ours, "\1\2", 2);
    cr_assert_not(sized_copy(ours, 2, "\1\2\0\1", 4));
}
