/* Telling the user how a scenario failed. machine_fail is here too. */
#ifndef PRECEDO_TEST_REPORT_H
#define PRECEDO_TEST_REPORT_H

#include "engine/schedule.h"

enum {
    EXIT_FOUND_BUG = 1,
    EXIT_BAD_USE = 2
};

/* Set in a replay, which prints each switch and where in the source it fell. */
extern bool report_narrates;

/* From now on failures, crashes and failed assertions are reported as this scenario's. */
void report_begin(const char *scenario, const struct schedule_taken *schedule);

/* These two print only in a replay. */
void report_move(unsigned point, unsigned thread, bool could_go_on, struct move move);
void report_code(const char *what, const void *code);

/* The schedule asks for a move that cannot be made. */
_Noreturn void report_misfit(void);

#endif
