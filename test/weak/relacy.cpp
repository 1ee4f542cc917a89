// machine.h on Relacy. Relacy picks the next thread and the store that each load sees, and finds the races.
// It wants variables of its own types, so each address that the library touches gets one as a shadow.
#include <cstdarg>
#include <relacy/context.hpp>
#include <relacy/context_base_impl.hpp>

#include <relacy/atomic.hpp>
#include <relacy/atomic_fence.hpp>
#include <relacy/stdlib/condition_variable.hpp>
#include <relacy/stdlib/event.hpp>
#include <relacy/stdlib/mutex.hpp>
#include <relacy/stdlib/semaphore.hpp>
#include <relacy/test_suite.hpp>
#include <relacy/var.hpp>

#include <precedo/precedo.h>

extern "C" {
#include "heap.h"
#include "os/futex.h"
#include "os/thread.h"
#include "process.h"
#include "scenario.h"
#include "weak/relacy.h"
#include "weak/sites.h"
}

namespace {

const trial *running_trial;
char failure[512];

rl::thread_info_base &relacy_thread() {
    return *rl::ctx().threadx_;
}

// Shadows

struct shadow {
    const void *address;
    rl::var_data *variable;
    rl::atomic_data *atomic;                  // Since the last plain write, if it has been used as one.
    uint64_t values[rl::atomic_history_size]; // By Relacy's index of the store.
    unsigned newest;
};

constexpr size_t SHADOWS = 1 << 14;
shadow shadows[SHADOWS];
shadow *shadows_in_use[SHADOWS];
size_t shadow_count;

shadow &shadow_of(const void *address) {
    size_t index = (reinterpret_cast<uintptr_t>(address) * UINT64_C(0x9e3779b97f4a7c15) >> 40) % SHADOWS;
    while (shadows[index].address && shadows[index].address != address) index = (index + 1) % SHADOWS;
    if (!shadows[index].address) {
        if (shadow_count == SHADOWS - 1) machine_fail("the scenario touches too many addresses");
        shadows[index] = {address, rl::ctx().var_ctor(), nullptr, {}, 0};
        shadows_in_use[shadow_count++] = &shadows[index];
    }
    return shadows[index];
}

void forget_stores(shadow &word) {
    if (word.atomic) rl::ctx().atomic_dtor(word.atomic);
    word.atomic = nullptr;
}

// Whatever a plain write left there becomes a first store that every thread can see, and that none has yet.
void adopt_value(shadow &word, uint64_t value) {
    if (word.atomic && word.values[word.newest] == value) return;
    forget_stores(word);
    word.atomic = rl::ctx().atomic_ctor(nullptr);
    word.newest = relacy_thread().atomic_init(word.atomic);
    word.values[word.newest] = value;
    auto &store = static_cast<rl::atomic_data_impl<MAX_THREADS> *>(word.atomic)->history_[word.newest];
    std::fill_n(store.first_seen_order_, MAX_THREADS, rl::timestamp_t(-1));
}

// Relacy has a method for each verb and ordering. These return the index of a store.

bool acquires(int order) {
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

unsigned load(rl::atomic_data *word, int order) {
    if (order == __ATOMIC_SEQ_CST) return relacy_thread().atomic_load_seq_cst(word);
    return acquires(order) ? relacy_thread().atomic_load_acquire(word)
                           : relacy_thread().atomic_load_relaxed(word);
}

unsigned fail_to_swap(rl::atomic_data *word, int order) {
    return acquires(order) ? relacy_thread().atomic_load_acquire_rmw(word)
                           : relacy_thread().atomic_load_relaxed_rmw(word);
}

unsigned store(rl::atomic_data *word, int order) {
    return order == __ATOMIC_RELAXED ? relacy_thread().atomic_store_relaxed(word)
                                     : relacy_thread().atomic_store_release(word);
}

unsigned update(rl::atomic_data *word, int order) {
    bool unseen = false;
    switch (order) {
    case __ATOMIC_RELAXED: return relacy_thread().atomic_rmw_relaxed(word, unseen);
    case __ATOMIC_ACQUIRE: return relacy_thread().atomic_rmw_acquire(word, unseen);
    case __ATOMIC_RELEASE: return relacy_thread().atomic_rmw_release(word, unseen);
    case __ATOMIC_ACQ_REL: return relacy_thread().atomic_rmw_acq_rel(word, unseen);
    default: return relacy_thread().atomic_rmw_seq_cst(word, unseen);
    }
}

struct step_event {
    const site *where;
    const void *word;
    uint64_t found;
    bool stale;

    void output(std::ostream &stream) const {
        stream << where->operation << " of " << where->word << " <" << word << "> found " << std::hex << found
               << std::dec << (stale ? " [STALE]" : "");
    }
};

// Threads

enum class state {
    UNUSED,
    RUNNABLE,
    SLEEPING,
    JOINING,
    SETTLING,
    ENDED
};

struct thread {
    state now_is;
    const void *awaited;
    instant deadline;
    bool timed_out;
    void *(*main)(void *);
    void *arg;
    rl::win_waitable_object *handle;
};

thread threads[MAX_THREADS];
unsigned threads_started;
instant now;
bool exploring;
unsigned rarity; // Relacy is asked who runs next at one step in this many, so that some turns are long.

thread &self() {
    return threads[rl::thread_index()];
}

// After any call in which Relacy may have run other threads.
void resume() {
    process_switch_to(rl::thread_index());
}

void unblock(thread &blocked) {
    blocked.now_is = state::RUNNABLE;
    if (&blocked != &self()) rl::ctx().unpark_thread(rl::thread_id_t(&blocked - threads), false, $);
}

thread *find(state wanted) {
    for (thread &candidate : threads)
        if (candidate.now_is == wanted) return &candidate;
    return nullptr;
}

void time_out_next_sleeper() {
    instant first = HORIZON;
    for (const thread &sleeper : threads)
        if (sleeper.now_is == state::SLEEPING) first = std::min(first, sleeper.deadline);
    if (first == HORIZON) return;
    now = first;
    for (thread &sleeper : threads) {
        if (sleeper.now_is != state::SLEEPING || sleeper.deadline > now) continue;
        sleeper.timed_out = true;
        unblock(sleeper);
    }
}

void keep_a_thread_running() {
    if (!find(state::RUNNABLE) && find(state::SETTLING)) unblock(*find(state::SETTLING));
    if (!find(state::RUNNABLE)) time_out_next_sleeper();
}

void block(state reason, const void *awaited) {
    self().now_is = reason;
    self().awaited = awaited;
    keep_a_thread_running();
    if (self().now_is != state::RUNNABLE) rl::ctx().park_current_thread(false, false, false, $);
    relacy_thread().last_yield_ = 0; // Or else it would never again see a stale value from before its sleep.
    resume();
}

void take_turns() {
    if (!exploring || rl::rand(rarity) != 0) return;
    if (rl::rand(8) == 0) time_out_next_sleeper();
    rl::ctx().sched();
    resume();
}

void *thread_main(void *) {
    resume();
    self().main(self().arg);
    process_exit_thread();
    self().now_is = state::ENDED;
    for (thread &joiner : threads)
        if (joiner.now_is == state::JOINING && joiner.awaited == &self()) unblock(joiner);
    keep_a_thread_running();
    return nullptr;
}

void wake(const void *word, unsigned count) {
    take_turns();
    for (thread &sleeper : threads) {
        if (!count || sleeper.now_is != state::SLEEPING || sleeper.awaited != word) continue;
        unblock(sleeper);
        count--;
    }
}

struct suite : rl::test_suite<suite, 1> {
    static const rl::thread_id_t dynamic_thread_count = MAX_THREADS - 1;

    static void thread(unsigned) {
        for (; shadow_count; shadow_count--) shadows_in_use[shadow_count - 1]->address = nullptr;
        std::fill_n(threads, MAX_THREADS, ::thread{});
        self().now_is = state::RUNNABLE;
        threads_started = now = 1;
        exploring = false;
        rarity = 1U << rl::rand(6);
        process_begin();
        running_trial->scenario();
        heap_check_leaks();
        for (size_t i = 0; i < shadow_count; i++) {
            forget_stores(*shadows_in_use[i]);
            rl::ctx().var_dtor(shadows_in_use[i]->variable);
        }
    }
};

} // namespace

const char *relacy_run(const trial *trial) {
    running_trial = trial;
    std::ostream nowhere(nullptr);
    rl::ostringstream history;
    rl::test_params parameters;
    parameters.iteration_count = trial->schedules;
    parameters.execution_depth_limit = 100000;
    parameters.output_stream = &history;
    parameters.progress_stream = &nowhere;
    if (rl::simulate<suite>(parameters)) return nullptr;
    if (trial->shows_history) fputs(history.str().c_str(), stdout);
    return *failure ? failure : "deadlock or lost wake-up";
}

// machine.h

uint64_t machine_atomic(const atomic_step *step) {
    const site *const where = site_of_last_step();
    take_turns();
    heap_check(step->word, step->size);
    const int order = running_trial->model == MODEL_C11 ? step->order : __ATOMIC_RELAXED;
    const uint64_t newest = word_read(step->word, step->size);
    shadow &word = shadow_of(step->word);
    adopt_value(word, newest);

    uint64_t found = newest;
    if (word_update(step, newest)) {
        word.newest = step->verb == VERB_STORE ? store(word.atomic, order) : update(word.atomic, order);
        word.values[word.newest] = word_read(step->word, step->size);
    } else {
        found = word.values[step->verb == VERB_LOAD ? load(word.atomic, order)
                                                    : fail_to_swap(word.atomic, order)];
    }
    RL_HIST_IMPL(rl::ctx(), rl::debug_info(where->function, where->file, 0),
                 step_event){where, step->word, found, found != newest} RL_HIST_END();
    return found;
}

void machine_fence(int order) {
    if (order == running_trial->dropped_fence) return;
    if (running_trial->model == MODEL_C11 && order != ASYMMETRIC_FENCE) return;
    const rl::preemption_disabler no_switch(rl::ctx());
    rl::atomic_thread_fence(order == __ATOMIC_ACQUIRE   ? rl::mo_acquire
                            : order == __ATOMIC_RELEASE ? rl::mo_release
                                                        : rl::mo_seq_cst,
                            $);
}

// Fields are told apart by their addresses, so a wide access counts as one at every fourth byte.
void machine_access(const void *address, size_t size, bool writes, const void *) {
    if (!running_trial) return; // The library is being loaded.
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        shadow &field = shadow_of(static_cast<const char *>(address) + offset);
        if (writes) forget_stores(field);
        if (!(writes ? field.variable->store(relacy_thread()) : field.variable->load(relacy_thread())))
            machine_fail("data race");
    }
}

void machine_note(bool) {}

void machine_explore(bool on) {
    exploring = on;
}

void machine_settle() {
    block(state::SETTLING, nullptr);
}

void machine_fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(failure, sizeof failure, format, values);
    va_end(values);
    rl::ctx().fail_test(failure, rl::test_result_user_assert_failed, $);
    abort();
}

// lib/os

bool thread_start(thread_handle *handle, size_t, void *(*main)(void *), void *arg) {
    if (threads_started == MAX_THREADS) machine_fail("the scenario starts too many threads");
    *handle = MAX_THREADS - threads_started++; // Relacy hands its threads out from the last.
    threads[*handle] = {
        state::RUNNABLE, nullptr, 0, false, main, arg, rl::ctx().create_thread(thread_main, nullptr)};
    return true;
}

void thread_join(thread_handle handle) {
    if (threads[handle].now_is != state::ENDED) block(state::JOINING, &threads[handle]);
    const rl::preemption_disabler no_switch(rl::ctx());
    threads[handle].handle->wait(false, false, $);
}

instant clock_now() {
    take_turns();
    return now;
}

// The kernel compares the newest value, but a wake-up orders no memory.
bool futex_wait(const shared_u32 *word, uint32_t expected, instant deadline) {
    if (deadline <= 0) return false;
    take_turns();
    if (word_read(word, sizeof *word) != expected) return true;
    if (deadline <= now) return false;
    self().deadline = deadline;
    self().timed_out = false;
    block(state::SLEEPING, word);
    return !self().timed_out;
}

void futex_wake_one(const shared_u32 *word) {
    wake(word, 1);
}

void futex_wake_all(const shared_u32 *word) {
    wake(word, MAX_THREADS);
}
