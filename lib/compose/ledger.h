/* What a crowd of lenders lends to one job, kept so that the best is found without going round them all. */
#ifndef PRECEDO_COMPOSE_LEDGER_H
#define PRECEDO_COMPOSE_LEDGER_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define LENDS_NOTHING INT_MAX

struct ledger;

/* An empty one from malloc, or NULL. Each loan that is made or taken back uses up one of `room` entries. */
struct ledger *ledger_create(size_t room);

/* Notes that a lender has gone from one priority to another. False if it is full, and so of no more use. */
bool ledger_change(struct ledger *ledger, int from, int to);

/* The most urgent priority that is still lent, or LENDS_NOTHING. */
int ledger_best(struct ledger *ledger);

#endif
