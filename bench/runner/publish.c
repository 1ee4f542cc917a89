#include "publish.h"

#include "chart.h"
#include "support.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAMPLES "performance.tsv"
#define CHART "performance.svg"
#define PAGE "performance.md"
#define BEGIN_MARK "<!-- begin results: written by ./dev bench --publish -->\n"
#define END_MARK "<!-- end results -->\n"

static char *read_page(void) {
    FILE *file = open_file(PAGE, "re");
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0) die("cannot read %s", PAGE);
    char *page = resize(NULL, (size_t)facts.st_size + 1, 1);
    page[fread(page, 1, (size_t)facts.st_size, file)] = '\0';
    close_file(file, PAGE);
    return page;
}

static void write_page(const results *all) {
    char *page = read_page();
    const char *begin = strstr(page, BEGIN_MARK);
    const char *end = begin ? strstr(begin, END_MARK) : NULL;
    if (!end) die("%s lacks these two lines:\n%s%s", PAGE, BEGIN_MARK, END_MARK);
    FILE *file = open_file(PAGE, "we");
    put(file, "%.*s%s\n![Precedo against the best peer](%s)\n\n", (int)(begin - page), page, BEGIN_MARK,
        CHART);
    for (size_t first = 0; first < all->count;) {
        const results suite = results_of_suite(all, first);
        table_write(file, all, &suite, TABLE_TITLES);
        first += suite.count;
    }
    put(file, "%s", end);
    close_file(file, PAGE);
    free(page);
}

static void write_chart(const results *all) {
    FILE *file = open_file(CHART, "we");
    chart_write(file, all);
    close_file(file, CHART);
}

void publish(results *all, const char *directory) {
    if (chdir(directory) != 0) die("cannot enter %s", directory);
    results_merge(all, SAMPLES);
    results_save(all, SAMPLES);
    write_chart(all);
    write_page(all);
}
