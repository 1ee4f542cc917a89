/* The benchmark runner: races the suites that the command line picks, and prints a table for each. */
#include "options.h"
#include "publish.h"
#include "race.h"
#include "table.h"
#include "verdict.h"

#include <stdlib.h>
#include <unistd.h>

static const char *request_note(bool on_request) {
    return on_request ? " (on request)" : "";
}

static void list_suite(const results *lines) {
    const bench_suite *suite = lines->lines[0].suite;
    put(stdout, "%s: %s%s\n  contenders:", suite->name, suite->title, request_note(suite->on_request));
    for (const bench_contender *who = suite->contenders; who->name; who++) put(stdout, " %s", who->name);
    put(stdout, "\n");
    for (const bench_row *row = suite->rows; row->name; row++)
        put(stdout, "  %-26s %s%s\n", row->name, row->title, request_note(row->on_request));
}

static void run_suite(const options *asked, const results *all, const results *suite) {
    race(suite, asked->rounds, asked->cpus);
    table_write(stdout, all, suite, TABLE_NAMES);
    (void)fflush(stdout);
}

/* Returns whether every contender that ran did its work. */
static bool summarise(const results *all) {
    unsigned standings[MISSED + 1] = {0};
    unsigned failures = 0;
    for (const line *each = all->lines; each < all->lines + all->count; each++) {
        standings[judge(all, each).standing]++;
        for (size_t i = 0; i < each->width; i++) failures += each->cells[i].outcome == FAILED;
    }
    put(stdout, "Medians ± half the range; lower is better. Ratio: the fastest peer over Precedo.\n");
    put(stdout, "Targets met: %u. Missed: %u. Failed runs: %u.\n", standings[MET], standings[MISSED],
        failures);
    return failures == 0;
}

int main(int argc, char **argv) {
    const options asked = options_parse(argc, argv);
    char *docs = asked.publish ? realpath(asked.docs, NULL) : NULL;
    if (asked.publish && !docs) die("there is no directory %s", asked.docs);
    if (chdir(BENCH_PROGRAMS) != 0 || setenv("BENCH_SOURCE", BENCH_SOURCE, 1) != 0)
        die("cannot enter %s", BENCH_PROGRAMS);

    results all = results_create();
    options_select(&asked, &all);
    for (size_t first = 0; first < all.count;) {
        const results suite = results_of_suite(&all, first);
        if (asked.list) {
            list_suite(&suite);
        } else {
            run_suite(&asked, &all, &suite);
        }
        first += suite.count;
    }
    const bool sound = asked.list || asked.rounds == 0 || summarise(&all);
    if (docs && !asked.list) publish(&all, docs);
    results_destroy(&all);
    free(docs);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
