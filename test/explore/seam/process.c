#include "process.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

#include "heap.h"
#include "os/atomic.h"
#include "os/cpus.h"
#include "os/fence.h"
#include "os/futex.h"
#include "os/thread.h"

/* Thread-local variables */

extern char locals_start[] __asm__("__start_thread_locals");
extern char locals_stop[] __asm__("__stop_thread_locals");

static char saved_locals[MAX_THREADS][1024];
static unsigned running;
static const int *errno_address; /* The threads share it, but the library only saves and restores it. */
static THREAD_LOCAL void (*cleanup_at_exit)(void);

static size_t size_of_locals(void) {
    return (uintptr_t)locals_stop - (uintptr_t)locals_start;
}

void process_switch_to(unsigned thread) {
    if (thread == running) return;
    memcpy(saved_locals[running], locals_start, size_of_locals());
    memcpy(locals_start, saved_locals[thread], size_of_locals());
    running = thread;
}

bool thread_at_exit(void (*cleanup)(void)) {
    cleanup_at_exit = cleanup;
    return true;
}

void process_exit_thread(void) {
    if (cleanup_at_exit) cleanup_at_exit();
}

/* The heavy fence */

static bool denies_heavy_fence;

void process_deny_heavy_fence(void) {
    denies_heavy_fence = true;
}

bool fence_heavy_is_allowed(void) {
    return !denies_heavy_fence;
}

bool fence_heavy(void) {
    if (!denies_heavy_fence) machine_fence(ASYMMETRIC_FENCE);
    return !denies_heavy_fence;
}

/* Starting afresh */

static void (*resets[16])(void);
static size_t reset_count;

void process_at_fork(void (*reset)(void)) {
    assert(reset_count < sizeof resets / sizeof *resets);
    resets[reset_count++] = reset;
}

void process_begin(void) {
    assert(size_of_locals() <= sizeof *saved_locals);
    for (unsigned thread = 0; thread < MAX_THREADS; thread++)
        memset(saved_locals[thread], 0, size_of_locals());
    memset(locals_start, 0, size_of_locals());
    running = 0;
    errno_address = &errno;
    denies_heavy_fence = false;
    heap_reset();
    for (size_t i = 0; i < reset_count; i++) resets[i]();
}

/* What makes no difference to a schedule */

unsigned cpus_in_affinity(void) {
    return cpus_available();
}

unsigned cpus_available(void) {
    return 2;
}

void thread_set_name(const char *prefix, const char *suffix) {
    (void)prefix;
    (void)suffix;
}

void thread_give_way(int nice) {
    (void)nice;
}

void thread_wake_promptly(void) {}

/* Below any stack, so there is always room to nest a job. */
const char *thread_stack_end(void) {
    return (const char *)1;
}

/* What is made of the machine's own calls */

void futex_wait_briefly(const shared_u32 *word, uint32_t expected, int64_t span) {
    futex_wait(word, expected, deadline_after(span));
}

uint64_t seam_step(enum atomic_verb verb, const void *word, size_t size, uint64_t operand, int order) {
    return machine_atomic(&(struct atomic_step){verb, order, word, size, operand, 0});
}

bool seam_cas(const void *word, size_t size, void *expected, uint64_t value, int order) {
    const uint64_t wanted = word_read(expected, size);
    const uint64_t found = machine_atomic(&(struct atomic_step){VERB_CAS, order, word, size, value, wanted});
    word_update(&(struct atomic_step){VERB_STORE, order, expected, size, found, 0}, wanted);
    return found == wanted;
}

/* Plain accesses. The library is compiled as if for ThreadSanitizer, and these stand in for its runtime. */

static inline void access_memory(const void *address, size_t size, bool writes, const void *code) {
    if ((uintptr_t)address - (uintptr_t)locals_start < size_of_locals() || address == errno_address) return;
    heap_check(address, size);
    machine_access(address, size, writes, code);
}

#define HOOK(name, size, writes, ...)                                                                        \
    void hook_##name(__VA_ARGS__) __asm__("__tsan_" #name);                                                  \
    void hook_##name(__VA_ARGS__) {                                                                          \
        access_memory(address, size, writes, __builtin_return_address(0));                                   \
    }

#define HOOKS(size)                                                                                          \
    HOOK(read##size, size, false, const void *address)                                                       \
    HOOK(write##size, size, true, const void *address)                                                       \
    HOOK(unaligned_read##size, size, false, const void *address)                                             \
    HOOK(unaligned_write##size, size, true, const void *address)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
HOOK(read_range, size, false, const void *address, size_t size)
HOOK(write_range, size, true, const void *address, size_t size)

void hook_init(void) __asm__("__tsan_init");
void hook_init(void) {}
