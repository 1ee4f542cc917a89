/* Only a carriage return and spaces are used, so any terminal will do. A byte is taken for a column, which is
 * never too few. */
#include "map/bar.h"

#include <errno.h>
#include <precedo/base.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define REDRAW_EVERY PRECEDO_MS(100)

enum {
    USUAL_WIDTH = 80,
    NARROWEST_GAUGE = 5,
    WIDEST_GAUGE = 30,
    WORD_SIZE = 48
};

/* The most of `text`, up to `limit` bytes, that ends between two UTF-8 characters. */
static size_t whole_characters(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80) length--;
    return length;
}

/* Control characters would be commands to the terminal. UTF-8 spells the upper 32 of them 0xc2
 * 0x80 and on. */
static void blank_controls(char *text) {
    for (unsigned char *byte = (unsigned char *)text; *byte; byte++) {
        if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0) byte[0] = byte[1] = ' ';
        if (*byte < ' ' || *byte == 0x7f) *byte = ' ';
    }
}

/* Words */

static void format_time(char word[WORD_SIZE], double seconds) {
    const double longest = 9999 * 3600.0;
    const unsigned whole = (unsigned)(seconds < longest ? seconds : longest);
    if (whole < 3600)
        snprintf(word, WORD_SIZE, "%u:%02u", whole / 60, whole % 60);
    else
        snprintf(word, WORD_SIZE, "%u:%02u:%02u", whole / 3600, whole / 60 % 60, whole % 60);
}

static void format_rate(char word[WORD_SIZE], double rate) {
    if (rate >= 1e6)
        snprintf(word, WORD_SIZE, "%.1fM/s", rate / 1e6);
    else if (rate >= 1e3)
        snprintf(word, WORD_SIZE, "%.1fk/s", rate / 1e3);
    else if (rate >= 1)
        snprintf(word, WORD_SIZE, "%.1f/s", rate);
    else
        snprintf(word, WORD_SIZE, "%.1f s each", 1 / rate);
}

static bool has_total(struct bar_reading reading) {
    return reading.total && reading.total >= reading.done;
}

static void format_figures(char *text, size_t size, struct bar_reading reading) {
    char count[WORD_SIZE];
    if (has_total(reading))
        snprintf(count, sizeof count, "%zu/%zu", reading.done, reading.total);
    else
        snprintf(count, sizeof count, "%zu", reading.done);
    if (!reading.done || reading.seconds <= 0) {
        snprintf(text, size, "%s", count);
        return;
    }
    const double per_second = (double)reading.done / reading.seconds;
    const bool forecast = has_total(reading) && !reading.over;
    char rate[WORD_SIZE];
    char time[WORD_SIZE];
    format_rate(rate, per_second);
    format_time(time, forecast ? (double)(reading.total - reading.done) / per_second : reading.seconds);
    snprintf(text, size, forecast ? "%s  %s  %s left" : "%s  %s  in %s", count, rate, time);
}

/* Writes nothing if it would not fit in `room` columns. */
static void format_gauge(char gauge[WORD_SIZE], struct bar_reading reading, size_t room) {
    const size_t trim = strlen("[] ");
    gauge[0] = '\0';
    if (!has_total(reading) || room < NARROWEST_GAUGE + trim) return;
    const size_t cells = room - trim < WIDEST_GAUGE ? room - trim : WIDEST_GAUGE;
    const size_t filled = (size_t)((double)reading.done / (double)reading.total * (double)cells);
    gauge[0] = '[';
    memset(gauge + 1, '#', filled);
    memset(gauge + 1 + filled, '-', cells - filled);
    memcpy(gauge + 1 + cells, "] ", sizeof "] ");
}

/* A narrow terminal loses the gauge first, then the title, then the end of the figures. */
size_t bar_format(char line[BAR_LINE_SIZE], const char *title, struct bar_reading reading, size_t width) {
    char figures[3 * WORD_SIZE + 16];
    char gauge[WORD_SIZE];
    format_figures(figures, sizeof figures, reading);
    const size_t room = width > strlen(figures) ? width - strlen(figures) : 0;
    const size_t title_length = room ? whole_characters(title, room - 1) : 0;
    format_gauge(gauge, reading, title_length ? room - title_length - 1 : room);
    snprintf(line, width < BAR_LINE_SIZE ? width + 1 : BAR_LINE_SIZE, "%.*s%s%s%s", (int)title_length, title,
             title_length ? " " : "", gauge, figures);
    return strlen(line);
}

/* Drawing */

void bar_open(struct bar *bar, const char *title, int fd) {
    const int callers_errno = errno;
    bar->fd = fd ? fd : STDERR_FILENO;
    bar->shown = isatty(bar->fd);
    memcpy(bar->title, title, whole_characters(title, sizeof bar->title - 1));
    blank_controls(bar->title);
    errno = callers_errno;
}

/* The last column is left alone, as writing there makes some terminals wrap. */
static size_t usable_width(int fd) {
    struct winsize size = {0};
    return (size_t)(ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH) - 1;
}

static void show(struct bar *bar, size_t done, size_t total, bool over) {
    const instant now = clock_now();
    if (!bar->began) bar->began = now;
    u64_store(&bar->due, (uint64_t)(now + REDRAW_EVERY), RELAXED);

    char line[BAR_LINE_SIZE];
    const size_t width = usable_width(bar->fd);
    const struct bar_reading reading = {done, total, (double)(now - bar->began) * 1e-9, over};
    const size_t covered = bar->columns < width ? bar->columns : width;
    bar->columns = bar_format(line, bar->title, reading, width);
    dprintf(bar->fd, "\r%-*s%s", (int)covered, line, over ? "\n" : "");
}

void bar_draw(struct bar *bar, size_t done, size_t total) {
    show(bar, done, total, false);
}

void bar_close(struct bar *bar, size_t done, size_t total) {
    if (bar->began) show(bar, done, total, true);
}
