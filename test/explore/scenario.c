#include "scenario.h"

#include <string.h>

struct scenario *scenarios;

static struct outcome_seen {
    const char *text;
    bool was[2];
} outcomes[16];

void scenario_register(struct scenario *scenario) {
    struct scenario **end = &scenarios;
    while (*end) end = &(*end)->next;
    *end = scenario;
}

static const char *base_name(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void scenario_check(bool holds, const char *text, const char *file, int line) {
    machine_note(false);
    if (!holds) machine_fail("%s is false (%s:%d)", text, base_name(file), line);
}

void scenario_check_status(precedo_status actual, precedo_status expected, const char *text, const char *file,
                           int line) {
    if (actual != expected)
        machine_fail("%s gave \"%s\", not \"%s\" (%s:%d)", text, precedo_status_string(actual),
                     precedo_status_string(expected), base_name(file), line);
}

bool scenario_either(bool outcome, const char *text) {
    struct outcome_seen *seen = outcomes;
    while (seen->text && seen->text != text) seen++;
    if (seen == &outcomes[sizeof outcomes / sizeof *outcomes - 1]) machine_fail("too many uses of EITHER");
    seen->text = text;
    seen->was[outcome] = true;
    return outcome;
}

const char *scenario_missed_outcome(void) {
    for (const struct outcome_seen *seen = outcomes; seen->text; seen++)
        if (!seen->was[false] || !seen->was[true]) return seen->text;
    return NULL;
}
