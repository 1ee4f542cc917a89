#include "compose/loan.h"

#include <stdlib.h>

#include "compose/listen.h"

enum {
    MOST_TO_SEARCH = 16 /* More lenders than this are worth a ledger. */
};

/* It comes right after the job's watches, so it is found without passing the lenders. Locked. */
struct loan {
    struct listener listener;
    int own;
    int best;              /* The most urgent that is lent. */
    size_t at_best;        /* At least this many lend that. Only when it runs out are the lenders searched. */
    struct ledger *ledger; /* Or NULL. It spares that search for as long as it has room for every change. */
};

static void close_loan(struct listener *listener, precedo_future *job, enum job_event event) {
    (void)job;
    (void)event;
    free(CONTAINER_OF(listener, struct loan, listener)->ledger);
    pool_free(listener);
}

static struct link *first_after_watches(const precedo_future *job) {
    struct link *link = job->listeners;
    while (link && listener_at(link)->events & JOB_READY) link = ring_next(job->listeners, link);
    return link;
}

static struct loan *loan_of(const precedo_future *job) {
    struct link *const link = first_after_watches(job);
    if (!link || listener_at(link)->notify != close_loan) return NULL;
    return CONTAINER_OF(listener_at(link), struct loan, listener);
}

/* The job has a lender. Without memory there is no loan, and the job just keeps its own priority. */
static struct loan *open_loan(precedo_future *job, struct loan terms) {
    struct loan *const loan = alloc_beside(job, sizeof *loan);
    if (!loan) return NULL;
    *loan = terms;
    loan->listener = (struct listener){.notify = close_loan, .events = JOB_ENDED};
    struct link *next = first_after_watches(job);
    ring_prepend(next == job->listeners ? &job->listeners : &next, &loan->listener.link);
    return loan;
}

static void note_lender(struct loan *loan, int priority) {
    if (priority < loan->best) {
        loan->best = priority;
        loan->at_best = 0;
    }
    loan->at_best += priority == loan->best;
}

/* Returns how many there are, and enters them in the ledger if there is one. */
static size_t search_lenders(const precedo_future *job, struct loan *loan) {
    size_t count = 0;
    loan->best = LENDS_NOTHING;
    loan->at_best = 0;
    for (struct link *link = job->listeners; link; link = ring_next(job->listeners, link)) {
        if (!(listener_at(link)->events & LENDER)) continue;
        const int priority = lender_priority(listener_at(link));
        note_lender(loan, priority);
        if (loan->ledger) ledger_change(loan->ledger, LENDS_NOTHING, priority);
        count++;
    }
    return count;
}

/* A new ledger has room for as many changes as it took to fill, so its cost is spread over those. */
static void find_next_best(const precedo_future *job, struct loan *loan) {
    if (loan->ledger) {
        loan->best = ledger_best(loan->ledger);
        loan->at_best = 1;
        return;
    }
    const size_t lenders = search_lenders(job, loan);
    if (lenders > MOST_TO_SEARCH) loan->ledger = ledger_create(2 * lenders);
    if (loan->ledger) search_lenders(job, loan);
}

static void keep_ledger(struct loan *loan, int lent_before, int priority) {
    if (!loan->ledger || ledger_change(loan->ledger, lent_before, priority)) return;
    free(loan->ledger);
    loan->ledger = NULL;
}

static int priority_due(const struct loan *loan) {
    return loan->best < loan->own ? loan->best : loan->own;
}

bool loan_would_change(const precedo_future *job, int priority) {
    const struct loan *const loan = loan_of(job);
    return loan ? loan->ledger || priority < loan->best : priority < job->item.priority;
}

bool loan_change(precedo_future *job, struct listener *lender, int priority) {
    const int lent_before = lender_priority(lender);
    lender_set_priority(lender, priority);
    struct loan *loan = loan_of(job);
    if (!loan && priority < job->item.priority)
        loan = open_loan(job, (struct loan){.own = job->item.priority, .best = LENDS_NOTHING});
    if (!loan || priority == lent_before) return false;

    const int due_before = priority_due(loan);
    note_lender(loan, priority);
    keep_ledger(loan, lent_before, priority);
    if (lent_before == loan->best && --loan->at_best == 0) find_next_best(job, loan);
    return priority_due(loan) != due_before;
}

int loan_set_own(precedo_future *job, int priority) {
    struct loan terms = {.own = priority};
    struct loan *loan = loan_of(job);
    if (loan) {
        loan->own = priority;
    } else {
        search_lenders(job, &terms);
        if (terms.best < priority) loan = open_loan(job, terms);
    }
    return loan ? priority_due(loan) : priority;
}

int loan_own(const precedo_future *job) {
    const struct loan *const loan = loan_of(job);
    return loan ? loan->own : job->item.priority;
}

void loan_restore_own(precedo_future *job, int refused, int before) {
    struct loan *const loan = job_place(job) == PLACE_ENDED ? NULL : loan_of(job);
    if (loan && loan->own == refused) loan->own = before;
}

int loan_due(const precedo_future *job, int otherwise) {
    const struct loan *const loan = job_place(job) == PLACE_ENDED ? NULL : loan_of(job);
    return loan ? priority_due(loan) : otherwise;
}

precedo_status loan_tell_owner(precedo_future *job, int priority) {
    for (;;) {
        const precedo_status status = job_methods(job)->set_priority(job, priority);
        struct lane *const lane = job_lock(job);
        const int due = loan_due(job, priority);
        lane_unlock(lane);
        if (status != PRECEDO_OK || due == priority) return status;
        priority = due;
    }
}
