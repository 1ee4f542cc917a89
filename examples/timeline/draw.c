#include "draw.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* There is no background, so each colour has to stand out from a white page and from a black one. */
#define INK "#747d88"
#define BATCH "#52759f"
#define URGENT "#d1560c"

enum {
    WIDTH = 880,
    LEFT = 124,
    RIGHT = 24,
    NOTE_HEIGHT = 22,
    ROW_HEIGHT = 38,
    BAR_HEIGHT = 28,
    AXIS_HEIGHT = 30,
    LETTER_WIDTH = 6, /* About. */
};

typedef struct canvas {
    const trace *trace;
    int top; /* Of the first row; the notes are above it. */
    int bottom;
} canvas;

static bool is_urgent(const span *job) {
    return job->priority < 0;
}

static double x_of(const canvas *page, double ms) {
    return LEFT + ms / page->trace->end * (WIDTH - LEFT - RIGHT);
}

static int y_of(const canvas *page, int track) {
    return page->top + track * ROW_HEIGHT;
}

static void print_escaped(const char *text) {
    for (; *text; text++) {
        if (*text == '<' || *text == '&')
            fputs(*text == '<' ? "&lt;" : "&amp;", stdout);
        else
            putchar((unsigned char)*text < ' ' ? ' ' : *text);
    }
}

static void draw_text(double x, int y, const char *attributes, const char *text) {
    printf("<text x=\"%.1f\" y=\"%d\" %s>", x, y, attributes);
    print_escaped(text);
    puts("</text>");
}

static void draw_axis(const canvas *page) {
    double step = pow(10, floor(log10(page->trace->end)));
    if (page->trace->end / step < 4) step /= 2;
    printf("<path d=\"M%d %dH%d\" stroke=\"" INK "\"/>\n", LEFT, page->bottom, WIDTH - RIGHT);
    for (int tick = 0; tick * step <= page->trace->end; tick++) {
        const double x = x_of(page, tick * step);
        char label[32];
        snprintf(label, sizeof label, "%g ms", tick * step);
        printf("<path d=\"M%.1f %dv5\" stroke=\"" INK "\"/>\n", x, page->bottom);
        draw_text(x, page->bottom + 20, "text-anchor=\"middle\"", label);
    }
}

static void draw_bar(const canvas *page, const span *job) {
    const double x = x_of(page, job->start);
    const double width = fmax(1, x_of(page, job->end) - x - 2);
    const int y = y_of(page, job->track);
    printf("<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" rx=\"3\" fill=\"%s\"/>\n", x, y, width,
           BAR_HEIGHT, is_urgent(job) ? URGENT : BATCH);
    if ((double)strlen(job->label) * LETTER_WIDTH < width)
        draw_text(x + width / 2, y + 18, "text-anchor=\"middle\" font-size=\"12\" fill=\"#fff\"", job->label);
}

static int count_overtaken(const trace *drawn, const span *job) {
    int count = 0;
    for (const span *other = drawn->spans; other < job; other++) count += other->start > job->start;
    return count;
}

/* The words, and a line from the moment of arrival, down and along to the job's bar. */
static void draw_note(const canvas *page, const span *job, int line) {
    const int overtaken = count_overtaken(page->trace, job);
    const double waited = job->start - job->ready;
    char words[192];
    snprintf(words, sizeof words, "%.63s arrives, overtakes %d queued job%s and starts in %.*f ms",
             job->label, overtaken, overtaken == 1 ? "" : "s", waited < 1 ? 2 : 1, waited);

    const double x = x_of(page, job->ready) + 1;
    const int y = 12 + line * NOTE_HEIGHT;
    printf("<circle cx=\"%.1f\" cy=\"%d\" r=\"4\" fill=\"" URGENT "\"/>\n", x, y);
    printf("<path d=\"M%.1f %dV%dH%.1fv5\" fill=\"none\" stroke=\"" URGENT "\" stroke-width=\"2\"/>\n", x, y,
           y_of(page, job->track) - 5, x_of(page, job->start) + 1);
    draw_text(x + 10, y + 5, "fill=\"" URGENT "\" font-size=\"14\"", words);
}

void draw_timeline(const trace *drawn) {
    const span *const end = drawn->spans + drawn->span_count;
    canvas page = {.trace = drawn, .top = 16};
    for (const span *job = drawn->spans; job < end; job++) page.top += is_urgent(job) ? NOTE_HEIGHT : 0;
    page.bottom = y_of(&page, drawn->track_count);

    printf("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" role=\"img\" "
           "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"" INK "\">\n"
           "<title>What each worker ran, over time. Urgent jobs are orange.</title>\n",
           WIDTH, page.bottom + AXIS_HEIGHT, WIDTH);
    for (int track = 0; track < drawn->track_count; track++)
        draw_text(LEFT - 10, y_of(&page, track) + 18, "text-anchor=\"end\"", drawn->tracks[track]);
    draw_axis(&page);
    int line = 0;
    for (const span *job = drawn->spans; job < end; job++)
        if (is_urgent(job)) draw_note(&page, job, line++);
    for (const span *job = drawn->spans; job < end; job++) draw_bar(&page, job);
    puts("</svg>");
}
