#include "faults.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>

#include "os/pages.h"
#include "support/require.h"

/* Declares real_NAME, which is the original, and fake_NAME, which callers get instead. */
#define WRAPPED(name)                                                                                        \
    __typeof__(name) real_##name __asm__("__real_" #name);                                                   \
    __typeof__(name) fake_##name __asm__("__wrap_" #name)

WRAPPED(malloc);
WRAPPED(calloc);
WRAPPED(realloc);
WRAPPED(aligned_alloc);
WRAPPED(posix_memalign);
WRAPPED(strdup);
WRAPPED(strndup);
WRAPPED(free);
WRAPPED(pages_map);
WRAPPED(pages_unmap);
WRAPPED(pthread_create);
WRAPPED(pthread_join);
WRAPPED(pthread_getattr_np);
WRAPPED(pthread_setspecific);
WRAPPED(pthread_attr_setsigmask_np);
WRAPPED(eventfd);
WRAPPED(memfd_create);
WRAPPED(fopen);
WRAPPED(posix_spawnp);

/* The second is what the first turns into under _FORTIFY_SOURCE. */
int real_vasprintf(char **text, const char *format, va_list values) __asm__("__real_vasprintf");
int fake_vasprintf(char **text, const char *format, va_list values) __asm__("__wrap_vasprintf");
int fake_vasprintf_chk(char **text, int level, const char *format,
                       va_list values) __asm__("__wrap___vasprintf_chk");

/* Deciding */

static struct plan plan;
static atomic_ulong requests;
static atomic_bool struck, ended;

void faults_begin(struct plan chosen) {
    plan = chosen;
}

void faults_end(void) {
    if (struck) ended = true;
}

void faults_stop(void) {
    ended = true;
}

bool faults_struck(void) {
    return struck;
}

static bool refuses(enum resource kind) {
    if (!(plan.resources & kind) || ended) return false;
    const unsigned long number = ++requests;
    if (number < plan.first_failure || (number > plan.first_failure && !plan.lasting)) return false;
    struck = true;
    errno = ENOMEM;
    return true;
}

/* Keeping track */

struct grant {
    void *address;
    size_t size;
    enum resource kind;
};

static pthread_mutex_t grants_lock = PTHREAD_MUTEX_INITIALIZER;
static void *grants;
static atomic_uint threads;

static int by_address(const void *a, const void *b) {
    const uintptr_t first = (uintptr_t)((const struct grant *)a)->address;
    const uintptr_t second = (uintptr_t)((const struct grant *)b)->address;
    return (first > second) - (first < second);
}

static void *grant(enum resource kind, void *address, size_t size) {
    struct grant *const record = real_malloc(sizeof *record);
    REQUIRE(address && record);
    *record = (struct grant){address, size, kind};
    pthread_mutex_lock(&grants_lock);
    REQUIRE(tsearch(record, &grants, by_address));
    pthread_mutex_unlock(&grants_lock);
    return address;
}

/* Returns its size. What libc allocated by itself is not known here, and gives 0. */
static size_t take_back(void *address) {
    pthread_mutex_lock(&grants_lock);
    struct grant *const *const found = tfind(&(struct grant){.address = address}, &grants, by_address);
    struct grant *const record = found ? *found : NULL;
    if (record) tdelete(record, &grants, by_address);
    pthread_mutex_unlock(&grants_lock);
    const size_t size = record ? record->size : 0;
    real_free(record);
    return size;
}

static void visit_node(const void *node, VISIT order, void *visit) {
    const struct grant *const record = *(const struct grant *const *)node;
    if (order == postorder || order == leaf)
        (*(void (**)(enum resource, size_t))visit)(record->kind, record->size);
}

void visit_memory_held(void (*visit)(enum resource kind, size_t size)) {
    twalk_r(grants, visit_node, &visit);
}

unsigned threads_held(void) {
    return threads;
}

/* Memory */

void *fake_malloc(size_t size) {
    return refuses(RESOURCE_MEMORY) ? NULL : grant(RESOURCE_MEMORY, real_malloc(size), size);
}

void *fake_calloc(size_t count, size_t size) {
    return refuses(RESOURCE_MEMORY) ? NULL : grant(RESOURCE_MEMORY, real_calloc(count, size), count * size);
}

void *fake_realloc(void *block, size_t size) {
    if (refuses(RESOURCE_MEMORY)) return NULL;
    take_back(block);
    return grant(RESOURCE_MEMORY, real_realloc(block, size), size);
}

void *fake_aligned_alloc(size_t alignment, size_t size) {
    return refuses(RESOURCE_MEMORY) ? NULL
                                    : grant(RESOURCE_MEMORY, real_aligned_alloc(alignment, size), size);
}

int fake_posix_memalign(void **block, size_t alignment, size_t size) {
    if (refuses(RESOURCE_MEMORY)) return ENOMEM;
    REQUIRE(real_posix_memalign(block, alignment, size) == 0);
    grant(RESOURCE_MEMORY, *block, size);
    return 0;
}

char *fake_strdup(const char *text) {
    return refuses(RESOURCE_MEMORY) ? NULL : grant(RESOURCE_MEMORY, real_strdup(text), strlen(text) + 1);
}

char *fake_strndup(const char *text, size_t most) {
    return refuses(RESOURCE_MEMORY)
               ? NULL
               : grant(RESOURCE_MEMORY, real_strndup(text, most), strnlen(text, most) + 1);
}

/* On failure the pointer is undefined, so it is made one that cannot be freed. */
int fake_vasprintf(char **text, const char *format, va_list values) {
    *text = (char *)1;
    if (refuses(RESOURCE_MEMORY)) return -1;
    const int length = real_vasprintf(text, format, values);
    grant(RESOURCE_MEMORY, *text, (size_t)length + 1);
    return length;
}

int fake_vasprintf_chk(char **text, int level, const char *format, va_list values) {
    (void)level;
    return fake_vasprintf(text, format, values);
}

void fake_free(void *block) {
    take_back(block);
    real_free(block);
}

void *fake_pages_map(size_t size) {
    return refuses(RESOURCE_MAPPING) ? NULL : grant(RESOURCE_MAPPING, real_pages_map(size), size);
}

void fake_pages_unmap(void *pages, size_t size) {
    REQUIRE(take_back(pages) == size);
    real_pages_unmap(pages, size);
}

/* Threads, and the calls about them that allocate inside glibc */

int fake_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*main)(void *),
                        void *arg) {
    if (refuses(RESOURCE_THREAD)) return EAGAIN;
    threads++;
    return real_pthread_create(thread, attributes, main, arg);
}

int fake_pthread_join(pthread_t thread, void **result) {
    REQUIRE(threads-- > 0);
    return real_pthread_join(thread, result);
}

int fake_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    return refuses(RESOURCE_MEMORY) ? ENOMEM : real_pthread_getattr_np(thread, attributes);
}

int fake_pthread_setspecific(pthread_key_t key, const void *value) {
    return refuses(RESOURCE_MEMORY) ? ENOMEM : real_pthread_setspecific(key, value);
}

int fake_pthread_attr_setsigmask_np(pthread_attr_t *attributes, const sigset_t *mask) {
    return refuses(RESOURCE_MEMORY) ? ENOMEM : real_pthread_attr_setsigmask_np(attributes, mask);
}

int fake_posix_spawnp(pid_t *child, const char *program, const posix_spawn_file_actions_t *actions,
                      const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment) {
    return refuses(RESOURCE_THREAD)
               ? EAGAIN
               : real_posix_spawnp(child, program, actions, attributes, arguments, environment);
}

/* Descriptors */

int fake_memfd_create(const char *name, unsigned flags) {
    return refuses(RESOURCE_DESCRIPTOR) ? -1 : real_memfd_create(name, flags);
}

int fake_eventfd(unsigned count, int flags) {
    return refuses(RESOURCE_DESCRIPTOR) ? -1 : real_eventfd(count, flags);
}

FILE *fake_fopen(const char *path, const char *mode) {
    return refuses(RESOURCE_DESCRIPTOR) ? NULL : real_fopen(path, mode);
}
