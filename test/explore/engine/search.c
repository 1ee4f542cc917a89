#include "engine/search.h"

#include "engine/scheduler.h"
#include "support/random.h"

struct schedule_taken current_schedule;

/* Depth first. Each schedule takes the default from its last departure on, and notes the moves that it passes
 * over as branches for later ones. */

enum {
    MAX_BRANCHES = 1 << 18,
    SEEN_LOG2 = 21,
    BUDGET_MASK = 0xf
};

struct branch {
    unsigned shared; /* How many departures it has in common with the schedule that found it. */
    unsigned budget; /* The preemptions left after it. */
    struct departure departure;
};

static struct branch branches[MAX_BRANCHES];
static size_t branch_count;
static unsigned budget;
static bool merging;

/* Fingerprints, each with the budget that it was searched with in its low bits. Losing one only costs time.
 */
static uint64_t seen[1 << SEEN_LOG2];
static uint64_t salt; /* Makes those of earlier searches match nothing. */

static bool has_been_searched(void) {
    const uint64_t fingerprint = (scheduler_fingerprint() ^ salt) & ~(uint64_t)BUDGET_MASK;
    uint64_t *const entry = &seen[fingerprint >> (64 - SEEN_LOG2)];
    if ((*entry & ~(uint64_t)BUDGET_MASK) == fingerprint && (*entry & BUDGET_MASK) >= budget) return true;
    *entry = fingerprint | budget;
    return false;
}

static int note_branches(const struct choice *choice) {
    if (merging && has_been_searched()) return ABANDON;
    for (const struct move *move = choice->moves + 1; move < choice->moves + choice->count; move++) {
        if (move->cost > budget) continue;
        if (branch_count == MAX_BRANCHES) machine_fail("the scenario has too many branches");
        branches[branch_count++] =
            (struct branch){current_schedule.count, budget - move->cost, {choice->point, *move}};
    }
    return 0;
}

uint64_t search_exhaustively(void (*scenario)(void), unsigned preemptions, bool merge) {
    salt += UINT64_C(0x9e3779b97f4a7c15);
    merging = merge;
    budget = preemptions;
    current_schedule.count = 0;
    for (uint64_t schedules = 1;; schedules++) {
        scheduler_run(scenario, &current_schedule, note_branches);
        if (!branch_count) return schedules;
        const struct branch *const branch = &branches[--branch_count];
        budget = branch->budget;
        current_schedule.departures[branch->shared] = branch->departure;
        current_schedule.count = branch->shared + 1;
    }
}

/* At random. A thread that is preempted sinks below all the others, so that it stays off for long: most races
 * need one thread held in a narrow window while the rest get far. */

static struct random dice;
static unsigned rarity; /* One choice in this many is a departure. */
static int rank[MAX_THREADS];
static int lowest_rank;

static int highest_ranked(const struct choice *choice) {
    unsigned best = 0;
    for (unsigned i = 1; i < choice->count && choice->moves[i].kind == choice->moves[0].kind; i++)
        if (rank[choice->moves[i].thread] > rank[choice->moves[best].thread]) best = i;
    return (int)best;
}

static int roll(const struct choice *choice) {
    if (!random_one_in(&dice, rarity)) return highest_ranked(choice);
    rank[scheduler_current_thread()] = --lowest_rank;
    return random_one_in(&dice, 3) ? (int)random_below(&dice, choice->count) : highest_ranked(choice);
}

uint64_t search_at_random(void (*scenario)(void), uint64_t seed, uint64_t schedules) {
    dice = (struct random){seed};
    for (uint64_t i = 0; i < schedules; i++) {
        rarity = 4U << random_below(&dice, 5);
        lowest_rank = 0;
        for (unsigned thread = 0; thread < MAX_THREADS; thread++)
            rank[thread] = (int)random_below(&dice, 1000);
        current_schedule.count = 0;
        scheduler_run(scenario, &current_schedule, roll);
    }
    return schedules;
}
