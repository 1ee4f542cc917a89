#undef _FORTIFY_SOURCE /* Its longjmp refuses to change stacks. */
#include "engine/fiber.h"

#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    STACK_SIZE = 256 << 10,
    GUARD_SIZE = 64 << 10
};

static struct fiber {
    jmp_buf start;
    jmp_buf paused;
    void (*main)(void); /* Set until it has started. */
    bool has_stack;
} fibers[HOST_FIBER + 1];

static struct fiber *newborn;
static jmp_buf creator;

/* Never returns, so its frame is there to jump back to however the last schedule left the stack. */
static void bottom_of_stack(void) {
    struct fiber *volatile const fiber = newborn;
    if (!_setjmp(fiber->start)) _longjmp(creator, 1);
    void (*const main)(void) = fiber->main;
    fiber->main = NULL;
    main();
}

static void make_stack(struct fiber *fiber) {
    char *const memory = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    static ucontext_t context;
    if (memory == MAP_FAILED || mprotect(memory + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE) != 0)
        machine_fail("no memory for a stack");
    newborn = fiber;
    fiber->has_stack = true;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = memory + GUARD_SIZE, .ss_size = STACK_SIZE};
    makecontext(&context, bottom_of_stack, 0);
    if (!_setjmp(creator)) setcontext(&context);
}

void fiber_restart(unsigned fiber, void (*main)(void)) {
    fibers[fiber].main = main;
    if (!fibers[fiber].has_stack) make_stack(&fibers[fiber]);
}

void fiber_switch(unsigned from, unsigned to) {
    if (!_setjmp(fibers[from].paused)) _longjmp(fibers[to].main ? fibers[to].start : fibers[to].paused, 1);
}
