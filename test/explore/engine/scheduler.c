#include "engine/scheduler.h"

#include "engine/fiber.h"
#include "engine/history.h"
#include "engine/report.h"
#include "heap.h"
#include "os/futex.h"
#include "os/thread.h"
#include "process.h"
#include "scenario.h"

enum state {
    RUNNABLE,
    SLEEPING,
    JOINING,
    SETTLING,
    ENDED
};

struct thread {
    enum state state;
    const void *awaited; /* The futex or the thread. */
    instant deadline;
    bool timed_out;
    void *(*main)(void *);
    void *arg;
};

static struct run {
    void (*scenario)(void);
    struct schedule_taken *schedule;
    chooser *choose;
    unsigned followed; /* Departures that have been made. */
    unsigned point;
    bool exploring;
    bool has_explored;
    instant now;
    unsigned current;
    unsigned thread_count;
    struct thread threads[MAX_THREADS];
} run;

/* Listing the moves */

static void offer(struct choice *choice, enum move_kind kind, unsigned thread, unsigned cost) {
    choice->moves[choice->count++] = (struct move){(uint8_t)kind, (uint8_t)thread, (uint8_t)cost};
}

static bool can_time_out(const struct thread *thread) {
    return thread->state == SLEEPING && thread->deadline < HORIZON;
}

/* The sleeper whose deadline comes first, or MAX_THREADS. */
static unsigned next_to_time_out(void) {
    unsigned first = MAX_THREADS;
    for (unsigned id = 0; id < run.thread_count; id++)
        if (can_time_out(&run.threads[id]) &&
            (first == MAX_THREADS || run.threads[id].deadline < run.threads[first].deadline))
            first = id;
    return first;
}

/* Leaving a thread that could go on is a preemption. Any other switch is free. */
static void offer_threads(struct choice *choice, enum state state) {
    const bool preempts = run.threads[run.current].state == RUNNABLE;
    for (unsigned i = 0; i < run.thread_count; i++) {
        const unsigned id = (run.current + i) % run.thread_count;
        if (run.threads[id].state == state) offer(choice, MOVE_RUN, id, preempts && i > 0);
    }
}

static void list_moves(struct choice *choice) {
    offer_threads(choice, RUNNABLE);
    if (!choice->count) offer_threads(choice, SETTLING);
    const unsigned due = next_to_time_out();
    if (due != MAX_THREADS) {
        offer(choice, MOVE_TIME_OUT, due, choice->count > 0);
        if (run.threads[run.current].state == RUNNABLE) offer(choice, MOVE_CLOCK, due, 1);
    }
    if (!choice->count) machine_fail("deadlock or lost wake-up: every thread is asleep");
    for (unsigned id = 0; id < run.thread_count; id++)
        if (run.threads[id].state == SLEEPING) offer(choice, MOVE_SPURIOUS, id, 2);
}

/* Choosing one */

static bool is_following(void) {
    return run.followed < run.schedule->count;
}

static bool may_depart(void) {
    return is_following() ? run.schedule->departures[run.followed].point == run.point
                          : run.exploring && run.choose;
}

static struct move follow(const struct choice *choice) {
    const struct move wanted = run.schedule->departures[run.followed++].move;
    for (const struct move *move = choice->moves; move < choice->moves + choice->count; move++)
        if (move->kind == wanted.kind && move->thread == wanted.thread) return *move;
    report_misfit();
}

static struct move ask(const struct choice *choice) {
    const int index = run.choose(choice);
    if (index == ABANDON) fiber_switch(run.current, HOST_FIBER);
    if (index > 0) {
        run.schedule->departures[run.schedule->count++] = (struct departure){run.point, choice->moves[index]};
        run.followed++;
    }
    return choice->moves[index];
}

static void pass_point(void) {
    if (++run.point == MAX_POINTS) machine_fail("livelock: no end after %d steps", MAX_POINTS);
}

static struct move decide(struct choice *choice) {
    choice->point = run.point;
    struct move move = choice->moves[0];
    if (may_depart()) move = is_following() ? follow(choice) : ask(choice);
    if (report_narrates)
        report_move(run.point, run.current, run.threads[run.current].state == RUNNABLE, move);
    pass_point();
    return move;
}

/* Making it */

static void advance_clock(instant to) {
    run.now = to;
    for (unsigned id = 0; id < run.thread_count; id++) {
        struct thread *const thread = &run.threads[id];
        if (thread->state != SLEEPING || thread->deadline > to) continue;
        thread->state = RUNNABLE;
        thread->timed_out = true;
        history_event(id, MOVE_TIME_OUT);
    }
}

/* Returns when the current thread is to take its next step. */
static void take_turns(void) {
    const unsigned from = run.current;
    history_event(from, run.threads[from].state);
    if (run.threads[from].state == RUNNABLE && !may_depart()) {
        pass_point();
        return;
    }
    struct choice choice;
    choice.count = 0;
    list_moves(&choice);
    const struct move move = decide(&choice);
    if (move.kind == MOVE_TIME_OUT || move.kind == MOVE_CLOCK)
        advance_clock(run.threads[move.thread].deadline);
    if (move.kind == MOVE_CLOCK) return;

    run.threads[move.thread].state = RUNNABLE;
    if (move.thread == from) return;
    run.current = move.thread;
    process_switch_to(move.thread);
    fiber_switch(from, move.thread);
}

static void block(enum state state, const void *awaited) {
    run.threads[run.current].state = state;
    run.threads[run.current].awaited = awaited;
    take_turns();
}

uint64_t scheduler_fingerprint(void) {
    const bool current_matters = run.threads[run.current].state == RUNNABLE;
    uint64_t fingerprint = fingerprint_mix((uint64_t)run.now, current_matters ? run.current : MAX_THREADS);
    for (unsigned id = 0; id < run.thread_count; id++)
        fingerprint = fingerprint_mix(fingerprint, history_fingerprint(id) + run.threads[id].state);
    return fingerprint;
}

unsigned scheduler_current_thread(void) {
    return run.current;
}

/* Threads */

static void thread_main(void) {
    struct thread *const self = &run.threads[run.current];
    self->main(self->arg);
    process_exit_thread();
    for (struct thread *thread = run.threads; thread < run.threads + run.thread_count; thread++)
        if (thread->state == JOINING && thread->awaited == self) thread->state = RUNNABLE;
    block(ENDED, NULL);
}

bool thread_start(thread_handle *thread, size_t stack_size, void *(*main)(void *), void *arg) {
    (void)stack_size;
    if (run.thread_count == MAX_THREADS) machine_fail("the scenario starts too many threads");
    const unsigned id = run.thread_count++;
    run.threads[id] = (struct thread){.main = main, .arg = arg};
    fiber_restart(id, thread_main);
    history_order(run.current, id);
    *thread = id;
    return true;
}

void thread_join(thread_handle thread) {
    if (run.threads[thread].state != ENDED) block(JOINING, &run.threads[thread]);
    history_order((unsigned)thread, run.current);
}

static void first_thread_main(void) {
    run.scenario();
    for (unsigned id = 1; id < run.thread_count; id++)
        if (run.threads[id].state != ENDED) machine_fail("thread %u outlives the scenario", id);
    heap_check_leaks();
    if (is_following()) report_misfit();
    fiber_switch(0, HOST_FIBER);
}

void scheduler_run(void (*scenario)(void), struct schedule_taken *schedule, chooser *choose) {
    run = (struct run){scenario, schedule, choose, .now = 1, .thread_count = 1};
    process_begin();
    history_begin();
    fiber_restart(0, first_thread_main);
    fiber_switch(HOST_FIBER, 0);
}

/* The clock and futexes */

instant clock_now(void) {
    take_turns();
    history_event(run.current, (uint64_t)run.now);
    return run.now;
}

bool futex_wait(const shared_u32 *word, uint32_t expected, instant deadline) {
    if (deadline <= 0) return false;
    take_turns();
    heap_check(word, sizeof *word);
    history_touch(run.current, word, true);
    if (word_read(word, sizeof *word) != expected) return true;
    history_event(run.current, deadline <= run.now);
    if (deadline <= run.now) return false;

    struct thread *const self = &run.threads[run.current];
    self->deadline = deadline;
    self->timed_out = false;
    block(SLEEPING, word);
    return !self->timed_out;
}

static void wake(const shared_u32 *word, bool all) {
    take_turns();
    history_touch(run.current, word, true);
    struct choice sleepers = {0};
    for (unsigned id = 0; id < run.thread_count; id++)
        if (run.threads[id].state == SLEEPING && run.threads[id].awaited == word)
            offer(&sleepers, MOVE_WAKE, id, 0);
    if (!all && sleepers.count > 1) {
        sleepers.moves[0] = decide(&sleepers);
        sleepers.count = 1;
    }
    for (unsigned i = 0; i < sleepers.count; i++) run.threads[sleepers.moves[i].thread].state = RUNNABLE;
}

void futex_wake_one(const shared_u32 *word) {
    wake(word, false);
}

void futex_wake_all(const shared_u32 *word) {
    wake(word, true);
}

/* The rest of machine.h */

uint64_t machine_atomic(const struct atomic_step *step) {
    take_turns();
    heap_check(step->word, step->size);
    const uint64_t old = word_read(step->word, step->size);
    history_atomic(run.current, step, word_update(step, old));
    return old;
}

/* The explorer goes by the orderings as the source states them. test/weak looks at the fences. */
void machine_fence(int order) {
    (void)order;
}

int machine_ordering(const char *file, const char *function, const char *operation, const char *word,
                     int order) {
    (void)file;
    (void)function;
    (void)operation;
    (void)word;
    return order;
}

void machine_access(const void *address, size_t size, bool writes, const void *code) {
    if (run.has_explored) history_access(run.current, address, size, writes, code);
}

void machine_note(bool writes) {
    history_touch(run.current, &run, writes);
}

void machine_explore(bool on) {
    run.exploring = on;
    run.has_explored |= on;
}

void machine_settle(void) {
    block(SETTLING, NULL);
}
