#include "options.h"

#include "support.h"

#include <fnmatch.h>
#include <getopt.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: ./dev bench [OPTION]... [SUITE | ROW | 'PATTERN*']...\n"
    "Races Precedo against its peers. With no names, runs every suite that is not on request.\n"
    "\n"
    "  -c, --contenders A,B  run only these (\"static\" is Precedo's static library)\n"
    "  -r, --rounds N        interleaved rounds (default 3)\n"
    "      --cpus N          CPUs to run on, with a worker for each (default 2)\n"
    "  -l, --list            list the suites, contenders and rows\n"
    "      --publish         merge the rows that were run into the manual's table and chart;\n"
    "                        with --rounds 0, only redraw them\n"
    "      --docs DIR        where the manual is, if not in the source tree\n"
    "  -h, --help\n";

static unsigned parse_count(const char *option, const char *digits, long least, long most) {
    char *end = NULL;
    const long value = strtol(digits, &end, 10);
    if (end == digits || *end || value < least || value > most)
        die("%s takes a number from %ld to %ld, not '%s'", option, least, most, digits);
    return (unsigned)value;
}

static _Noreturn void show_usage(FILE *out, int status) {
    put(out, "%s", usage);
    exit(status);
}

options options_parse(int argc, char **argv) {
    static const struct option known[] = {
        {"contenders", required_argument, NULL, 'c'},
        {"rounds", required_argument, NULL, 'r'},
        {"cpus", required_argument, NULL, 'C'},
        {"list", no_argument, NULL, 'l'},
        {"publish", no_argument, NULL, 'P'},
        {"docs", required_argument, NULL, 'D'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    options self = {.rounds = 3, .cpus = 2, .docs = BENCH_SOURCE "/../docs"};
    for (int letter; (letter = getopt_long(argc, argv, "c:r:lh", known, NULL)) != -1;) {
        switch (letter) {
        case 'c': self.contenders = optarg; break;
        case 'r': self.rounds = parse_count("--rounds", optarg, 0, MAX_ROUNDS); break;
        case 'C': self.cpus = parse_count("--cpus", optarg, 1, CPU_SETSIZE); break;
        case 'l': self.list = true; break;
        case 'P': self.publish = true; break;
        case 'D': self.docs = optarg; break;
        case 'h': show_usage(stdout, EXIT_SUCCESS);
        default: show_usage(stderr, 2);
        }
    }
    if (self.publish && self.contenders) die("--publish needs whole rows, so it cannot take --contenders");
    self.patterns = argv + optind;
    return self;
}

static bool matches(const char *pattern, const line *candidate) {
    const bench_row *row = candidate->row;
    if (row->on_request) return strcmp(pattern, row->name) == 0;
    return strcmp(pattern, candidate->suite->name) == 0 || fnmatch(pattern, row->name, 0) == 0;
}

static void want(const options *self, const results *all, const line *chosen) {
    for (; chosen;
         chosen = chosen->row->target.of_row ? results_find(all, chosen->row->target.of_row) : NULL) {
        const char *entrants = chosen->row->contenders;
        for (cell *entry = chosen->cells; entry < chosen->cells + chosen->width; entry++) {
            const bench_contender *who = entry->contender;
            const bool asked =
                self->contenders ? list_has(self->contenders, who->name) : who->role != BENCH_EXTRA;
            entry->wanted = asked && (!entrants || list_has(entrants, who->name));
        }
    }
}

static void want_matching(const options *self, const results *all, const char *pattern) {
    bool found = false;
    for (const line *candidate = all->lines; candidate < all->lines + all->count; candidate++) {
        if (!matches(pattern, candidate)) continue;
        want(self, all, candidate);
        found = true;
    }
    if (!found) die("no suite or row is named '%s'; --list shows them all", pattern);
}

static bool is_contender(const results *all, const char *name) {
    for (size_t i = 0; i < all->count; i++)
        if (line_find(&all->lines[i], name)) return true;
    return false;
}

static void check_contenders(const char *list, const results *all) {
    for (list += strspn(list, " ,"); *list; list += strspn(list, " ,")) {
        const size_t length = strcspn(list, " ,");
        const text name = text_of("%.*s", (int)length, list);
        if (!is_contender(all, name.chars))
            die("no contender is named '%s'; --list shows them all", name.chars);
        list += length;
    }
}

void options_select(const options *self, const results *all) {
    if (self->contenders) check_contenders(self->contenders, all);
    if (self->rounds == 0) return;
    for (char **pattern = self->patterns; *pattern; pattern++) want_matching(self, all, *pattern);
    if (self->patterns[0]) return;
    for (const line *candidate = all->lines; candidate < all->lines + all->count; candidate++)
        if (!candidate->suite->on_request && !candidate->row->on_request) want(self, all, candidate);
}
