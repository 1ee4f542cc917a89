/* A progress bar on one line of a terminal. A zeroed one shows nothing. Only bar_is_due is thread-safe. */
#ifndef PRECEDO_MAP_BAR_H
#define PRECEDO_MAP_BAR_H

#include <stddef.h>

#include "os/atomic.h"
#include "os/clock.h"

#define BAR_TITLE_SIZE 48
#define BAR_LINE_SIZE 256

struct bar {
    bool shown; /* These three are constant once it is open. */
    int fd;
    char title[BAR_TITLE_SIZE];
    instant began;  /* 0 until it is first drawn. */
    size_t columns; /* That the line took last time. */
    shared_u64 due; /* RELAXED: it only spaces the redraws. */
};

/* What a line says. */
struct bar_reading {
    size_t done;
    size_t total; /* Unknown if 0 or less than `done`. */
    double seconds;
    bool over;
};

/* `fd` is 0 for standard error. The bar stays hidden unless that is a terminal. */
void bar_open(struct bar *bar, const char *title, int fd);

static inline bool bar_is_due(const struct bar *bar) {
    return bar->shown && clock_now() >= (instant)u64_load(&bar->due, RELAXED);
}

void bar_draw(struct bar *bar, size_t done, size_t total);

/* If it was ever drawn, draws it once more and ends the line. */
void bar_close(struct bar *bar, size_t done, size_t total);

/* Writes a line that takes at most `width` columns, and returns the most that it takes. */
size_t bar_format(char line[BAR_LINE_SIZE], const char *title, struct bar_reading reading, size_t width);

#endif
