/* The progress bar. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "items.h"
#include "map/bar.h"

static const char *line_for(const char *title, struct bar_reading reading, size_t width) {
    static char line[BAR_LINE_SIZE];
    REQUIRE(bar_format(line, title, reading, width) == strlen(line));
    return line;
}

Test(bar, shows_the_count_the_rate_and_the_time_left) {
    cr_assert_str_eq(line_for("Hash", (struct bar_reading){250, 1000, 100, false}, 44),
                     "Hash [##--------] 250/1000  2.5/s  5:00 left");
}

Test(bar, says_what_it_can) {
    cr_assert_str_eq(line_for("", (struct bar_reading){0, 9, 5, false}, 11), "[-----] 0/9");
    cr_assert_str_eq(line_for("T", (struct bar_reading){4500, 0, 3, false}, 79), "T 4500  1.5k/s  in 0:03");
    cr_assert_str_eq(line_for("T", (struct bar_reading){3, 2, 7200, false}, 79),
                     "T 3  2400.0 s each  in 2:00:00");
    cr_assert_str_eq(line_for("", (struct bar_reading){4000000, 4000000, 2, true}, 32),
                     "4000000/4000000  2.0M/s  in 0:02");
}

Test(bar, fits_any_width_and_cuts_no_character) {
    const struct bar_reading readings[] = {{1, SIZE_MAX, 1e9, false}, {SIZE_MAX, SIZE_MAX, 1e-9, false}};
    for (size_t width = 0; width < 300; width++)
        for (size_t i = 0; i < COUNT_OF(readings); i++)
            cr_assert_leq(strlen(line_for("a title", readings[i], width)), width);
    cr_assert_str_eq(line_for("\xc3\xa9\xc3\xa9", (struct bar_reading){0, 0, 0, false}, 5), "\xc3\xa9 0");
}

static int do_nothing(void *unused, precedo_item *item) {
    (void)unused;
    (void)item;
    return 0;
}

/* Closes both descriptors. */
static const char *output_of_map(const char *title, int writer, int reader) {
    static char text[8192];
    const precedo_map_options options = {
        .run = do_nothing, .count = 50, .progress_bar = title, .progress_fd = writer};
    REQUIRE_OK(precedo_map(NULL, &options, NULL));
    REQUIRE(write(writer, "$", 1) == 1);
    size_t length = 0;
    while (!length || text[length - 1] != '$') {
        const ssize_t got = read(reader, text + length, sizeof text - 1 - length);
        REQUIRE(got > 0);
        length += (size_t)got;
    }
    text[length - 1] = '\0';
    close(writer);
    close(reader);
    return text;
}

static const char *output_on_terminal(const char *title) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    return output_of_map(title, open(ptsname(master), O_WRONLY | O_NOCTTY), master);
}

Test(bar, draws_on_a_terminal_and_keeps_the_title_text) {
    const char *text = output_on_terminal("a\033b\n%s\xc2\x9bz");
    cr_assert_not_null(strstr(text, "\ra b %s  z [##############################] 50/50"), "%s", text);
    cr_assert_eq(strchr(text, '\n'), text + strlen(text) - 1);
}

Test(bar, stays_quiet_when_off_or_not_on_a_terminal) {
    cr_assert_str_eq(output_on_terminal(NULL), "");
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    cr_assert_str_eq(output_of_map("title", ends[1], ends[0]), "");
}
