#include "chart.h"

#include "verdict.h"

#include <math.h>

/* In pixels. The axis is logarithmic, so that 2x and 1,000x can share it. */
enum {
    WIDTH = 980,
    PLOT_LEFT = 430,
    PLOT_WIDTH = 400,
    TOP = 64,
    ROW_HEIGHT = 20,
    BAR_HEIGHT = 12,
    MARGIN = 14,
};

/* The axis runs from 10^low to 10^high. */
typedef struct layout {
    double low;
    double high;
    int rows;
} layout;

static bool is_charted(const verdict *judged) {
    return judged->speedup > 0 && judged->standing != UNJUDGED;
}

static layout plan(const results *all) {
    layout chart = {.low = log10(0.5), .high = 1};
    const bench_suite *suite = NULL;
    for (const line *shown = all->lines; shown < all->lines + all->count; shown++) {
        const verdict judged = judge(all, shown);
        if (!is_charted(&judged)) continue;
        chart.rows += shown->suite == suite ? 1 : 2;
        suite = shown->suite;
        chart.low = fmin(chart.low, log10(judged.speedup));
        chart.high = fmax(chart.high, log10(fmax(judged.speedup, shown->row->target.speedup)));
    }
    return chart;
}

static double x_of(const layout *chart, double ratio) {
    return PLOT_LEFT + PLOT_WIDTH * (log10(ratio) - chart->low) / (chart->high - chart->low);
}

static void write_label(FILE *out, double x, int y, const char *attributes, const char *label) {
    put(out, "<text x=\"%.1f\" y=\"%d\" %s>", x, y, attributes);
    for (; *label; label++) {
        if (*label == '&' || *label == '<') {
            put(out, "&#%d;", *label);
        } else {
            put(out, "%c", *label);
        }
    }
    put(out, "</text>\n");
}

static void write_upright(FILE *out, double x, int top, int height, const char *colour) {
    put(out, "<path d=\"M%.1f %dv%d\" stroke=\"%s\"/>\n", x, top, height, colour);
}

static void write_axis(FILE *out, const layout *chart) {
    for (int power = (int)ceil(chart->low); power <= (int)floor(chart->high); power++) {
        const double ratio = pow(10, power);
        const double x = x_of(chart, ratio);
        write_upright(out, x, TOP, chart->rows * ROW_HEIGHT, power == 0 ? "#57606a" : "#d8dee4");
        write_label(out, x, TOP - 6, "text-anchor=\"middle\"", text_of("%gx", ratio).chars);
    }
}

static void write_bar(FILE *out, const layout *chart, int top, const bench_row *row, const verdict *judged) {
    const double even = x_of(chart, 1);
    const double end = x_of(chart, judged->speedup);
    const int baseline = top + BAR_HEIGHT + 2;
    write_label(out, PLOT_LEFT - 8, baseline, "text-anchor=\"end\"", row->title);
    put(out, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", fmin(even, end),
        top + (ROW_HEIGHT - BAR_HEIGHT) / 2, fabs(end - even), BAR_HEIGHT,
        judged->standing == MET ? "#4c8fd6" : "#e08a1e");
    double clear = fmax(even, end);
    if (row->target.speedup > 0 && !row->target.of_contender && !row->target.of_row) {
        write_upright(out, x_of(chart, row->target.speedup), top + 1, ROW_HEIGHT - 2, "#1f2328");
        clear = fmax(clear, x_of(chart, row->target.speedup));
    }
    const text label =
        text_of("%sx %s", text_of_number(judged->speedup).chars, judged->fastest_peer->contender->title);
    write_label(out, clear + 6, baseline, "", label.chars);
}

static void write_bars(FILE *out, const layout *chart, const results *all) {
    const bench_suite *suite = NULL;
    int top = TOP;
    for (const line *shown = all->lines; shown < all->lines + all->count; shown++) {
        const verdict judged = judge(all, shown);
        if (!is_charted(&judged)) continue;
        if (shown->suite != suite) {
            suite = shown->suite;
            write_label(out, MARGIN, top + BAR_HEIGHT + 2, "font-weight=\"bold\"", suite->title);
            top += ROW_HEIGHT;
        }
        write_bar(out, chart, top, shown->row, &judged);
        top += ROW_HEIGHT;
    }
}

void chart_write(FILE *out, const results *all) {
    const layout chart = plan(all);
    put(out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" "
        "font-size=\"12\" fill=\"#1f2328\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        WIDTH, TOP + chart.rows * ROW_HEIGHT + MARGIN);
    write_label(out, MARGIN, 22, "font-size=\"15\" font-weight=\"bold\"",
                "Precedo against the best peer, on each row that has a target");
    write_label(out, MARGIN, 40, "",
                "Further right is better. A tick marks the target; an orange bar misses its target.");
    write_axis(out, &chart);
    write_bars(out, &chart, all);
    put(out, "</svg>\n");
}
