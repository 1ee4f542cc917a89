/* A depth-first search goes up from a dependent through other executors, one lock at a time, looking for a
 * promise or a job that only a cancel ends. It stops at the draining executor's own jobs: those are judged
 * themselves, and their endings pass down as usual. Verdicts are noted, so no job is searched twice. */
#include "compose/drain.h"

#include <stdlib.h>

#include "base/inlining.h"
#include "compose/edges.h"
#include "core/ending.h"
#include "core/lane.h"
#include "core/place.h"
#include "core/registry.h"

/* A dependent's note. Being finite is for good; being endless is noted as the odd stamp of one search. */
enum {
    NOTED_FINITE = 2
};

enum verdict {
    FINITE,
    ENDLESS,
    UNDECIDED
};

struct step {
    precedo_future *job; /* With a reference. */
    uint32_t next;       /* Its next prerequisite to look at. */
};

struct search {
    uint32_t stamp;
    struct step *path;
    size_t depth, room;
};

static struct search search_begin(void) {
    static shared_u32 searches; /* RELAXED, like the notes: neither publishes anything. */
    return (struct search){.stamp = 2 * u32_add(&searches, 1, RELAXED) + 1};
}

static bool step_into(struct search *search, precedo_future *job) {
    if (search->depth == search->room) {
        const size_t room = 2 * search->room + 8;
        struct step *const path = realloc(search->path, room * sizeof *path);
        if (!path) return false;
        search->path = path;
        search->room = room;
    }
    job_retain(job);
    search->path[search->depth++] = (struct step){.job = job};
    return true;
}

static void step_back(struct search *search, uint32_t note) {
    precedo_future *const job = search->path[--search->depth].job;
    struct dependent *const dependent = dependent_of(job);
    if (dependent) u32_store(&dependent->listener.spare, note, RELAXED);
    job_release(job);
}

/* Locked. The next prerequisite that has yet to end in another executor than `draining`, or NULL. */
static precedo_future *next_abroad(struct step *step, const precedo_executor *draining) {
    struct dependent *const dependent =
        job_place(step->job) == PLACE_BLOCKED ? dependent_of(step->job) : NULL;
    while (dependent && step->next < dependent->count) {
        precedo_future *const job = prerequisites_of(dependent)[step->next++];
        if (!job_is_final(job) && job_executor(job) != draining) return job;
    }
    return NULL;
}

/* The last job on the path is locked. Without the memory to go on, the safe verdict is ENDLESS. */
static enum verdict judge_or_go_on(struct search *search, const precedo_executor *draining) {
    struct step *const step = &search->path[search->depth - 1];
    const precedo_future *const job = step->job;
    const struct dependent *const dependent = dependent_of(job);
    const uint32_t note = dependent ? u32_load(&dependent->listener.spare, RELAXED) : 0;
    if (job_place(job) == PLACE_ENDED || note == NOTED_FINITE) return FINITE;
    if (note == search->stamp || job_executor(job) == registry_executor_of_promises() ||
        job_may_wait_forever(job))
        return ENDLESS;
    precedo_future *const next = next_abroad(step, draining);
    if (!next) return FINITE;
    return step_into(search, next) ? UNDECIDED : ENDLESS;
}

static bool is_endless(struct search *search, precedo_future *root) {
    bool endless = !step_into(search, root);
    while (search->depth && !endless) {
        struct lane *const lane = job_lock(search->path[search->depth - 1].job);
        const enum verdict verdict = judge_or_go_on(search, job_executor(root));
        lane_unlock(lane);
        if (verdict == FINITE) step_back(search, NOTED_FINITE);
        endless = verdict == ENDLESS;
    }
    while (search->depth) step_back(search, search->stamp);
    return endless;
}

static void judge_and_release(struct search *search, precedo_future *job) {
    if (is_endless(search, job)) {
        struct lane *const lane = job_lock(job);
        if (job_place(job) == PLACE_BLOCKED) job_end_unrun(job, PRECEDO_CANCELLED);
        lane_unlock(lane);
    }
    job_release(job);
}

OUT_OF_LINE void drain_judge(precedo_future *job) {
    struct search search = search_begin();
    judge_and_release(&search, job);
    free(search.path);
}

/* Locked. Lists the dependents that wait for something abroad; one that there is no room for is cancelled. */
static void list_suspects(struct lane *lane, struct search *suspects) {
    const struct link *const last = lane->held ? lane->held->prev : NULL;
    for (struct link *next = lane->held; next;) {
        precedo_future *const job = job_at(next);
        next = next == last ? NULL : next->next;
        if (next_abroad(&(struct step){.job = job}, lane->executor) && !step_into(suspects, job))
            job_end_unrun(job, PRECEDO_CANCELLED);
    }
}

void drain_judge_all(precedo_executor *executor) {
    struct search suspects = {0};
    executor_lock(executor);
    for (int lane = 0; lane < LANES && executor->phase == PHASE_DRAINING; lane++)
        list_suspects(&executor->lanes[lane], &suspects);
    executor_unlock(executor);

    struct search search = search_begin();
    for (size_t i = 0; i < suspects.depth; i++) judge_and_release(&search, suspects.path[i].job);
    free(search.path);
    free(suspects.path);
}
