#include <criterion/criterion.h>

#include "base/text.h"
#include "support/support.h"

Test(text, only_valid_utf8_has_a_size) {
    static const struct {
        const char *text;
        size_t size;
    } cases[] = {
        {"a", 1},
        {"\xc2\x80", 2},
        {"\xed\x9f\xbf", 3},
        {"\xee\x80\x80", 3},
        {"\xf4\x8f\xbf\xbf", 4},
        {"\x80", 0},
        {"\xc0\x80", 0},
        {"\xe0\x9f\xbf", 0},
        {"\xed\xa0\x80", 0},
        {"\xed\xbf\xbf", 0},
        {"\xf4\x90\x80\x80", 0},
        {"\xf8\x88\x80\x80\x80", 0},
        {"\xe2\x82", 0},
        {"\xff", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(text_character_size(cases[i].text), cases[i].size, "case %zu", i);
}

Test(text, a_copy_is_cut_between_characters_and_always_ended) {
    char buffer[4] = "xxx";
    text_copy(buffer, sizeof buffer, NULL);
    cr_assert_str_eq(buffer, "");
    text_copy(buffer, sizeof buffer, "a\xe2\x82\xac");
    cr_assert_str_eq(buffer, "a");
    text_copy(buffer, sizeof buffer, "\xe2\x82\xac!");
    cr_assert_str_eq(buffer, "\xe2\x82\xac");
}
