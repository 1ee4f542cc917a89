#include "weak/sites.h"

#include <string.h>
#include <sys/mman.h>

#include "machine.h"
#include "weak/spare.h"

enum {
    MAX_SITES = 1024,
    MEMO_SIZE = 4096
};

static struct {
    size_t count;
    struct site sites[MAX_SITES];
} * shared;

static size_t surveyed = MAX_SCENARIOS;
static bool lean;
static const struct site *weakened;
static int weaker_order;
static struct site *last;

bool sites_open(void) {
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return shared != MAP_FAILED;
}

void sites_survey(size_t scenario) {
    surveyed = scenario;
}

void sites_weaken(const struct site *site, int order) {
    lean = true;
    weakened = site;
    weaker_order = order;
}

const struct site *site_at(size_t index) {
    return index < shared->count ? &shared->sites[index] : NULL;
}

const struct site *site_of_last_step(void) {
    return last;
}

/* By their text, since each file has its own copy of an inline function and of its name. */
static bool are_same(const struct site *a, const struct site *b) {
    return a->order == b->order && strcmp(a->function, b->function) == 0 && strcmp(a->word, b->word) == 0 &&
           strcmp(a->operation, b->operation) == 0 && strcmp(a->file, b->file) == 0;
}

static int needed_by(const struct site *site) {
    for (const struct spare *spare = spares; spare < spares + sizeof spares / sizeof *spares; spare++)
        if (strcmp(spare->function, site->function) == 0 && strcmp(spare->operation, site->operation) == 0 &&
            strcmp(spare->word, site->word) == 0)
            return (int)spare->enough < site->order ? (int)spare->enough : site->order;
    return site->order;
}

static struct site *find_or_add(struct site *wanted) {
    wanted->needed = needed_by(wanted);
    size_t index = 0;
    while (index < shared->count && !are_same(&shared->sites[index], wanted)) index++;
    if (index == MAX_SITES) machine_fail("too many atomic operations");
    if (index == shared->count) shared->sites[shared->count++] = *wanted;
    return &shared->sites[index];
}

int machine_ordering(const char *file, const char *function, const char *operation, const char *word,
                     int order) {
    static struct memo {
        const char *function, *operation, *word;
        struct site *site;
    } memos[MEMO_SIZE];
    struct memo *const memo =
        &memos[((uintptr_t)function * 31 + (uintptr_t)word * 7 + (uintptr_t)operation) % MEMO_SIZE];
    if (memo->function != function || memo->operation != operation || memo->word != word ||
        memo->site->order != order)
        *memo = (struct memo){function, operation, word,
                              find_or_add(&(struct site){file, function, operation, word, .order = order})};
    last = memo->site;
    if (surveyed < MAX_SCENARIOS && !last->reached_by[surveyed]) last->reached_by[surveyed] = true;
    if (last == weakened) return weaker_order;
    return lean ? last->needed : order;
}
