#include "cluster/crew.h"

#include <stdlib.h>

#include "cluster/error.h"

static _Thread_local const struct crew *employer; /* Set on a worker from its first job on. */

static precedo_status start_threads(struct crew *crew, const precedo_executor_options *workers, char *error) {
    if (!crew->handlers) return explain(error, PRECEDO_INVALID, "a node needs handlers or processes");
    const precedo_status status = precedo_executor_create(workers, &crew->executor);
    if (status == PRECEDO_OK) return status;
    return explain(error, status, "cannot start the workers: %s", precedo_status_string(status));
}

static precedo_status start_processes(struct crew *crew, precedo_processes_options options,
                                      const precedo_executor_options *workers, char *error) {
    options.executor = workers;
    options.error = error;
    const precedo_status status = precedo_processes_create(&options, &crew->processes);
    if (status == PRECEDO_OK) crew->executor = precedo_processes_executor(crew->processes);
    return status;
}

precedo_status crew_hire(struct crew *crew, const precedo_node_options *options) {
    precedo_executor_options workers = *options->executor;
    workers.max_queued = 0;
    *crew = (struct crew){.handlers = options->handlers, .urgent_below = workers.urgent_below};
    if (precedo_completions_create(&crew->ended) != PRECEDO_OK) return out_of_descriptors(options->error);

    const precedo_status status = options->processes
                                      ? start_processes(crew, *options->processes, &workers, options->error)
                                      : start_threads(crew, &workers, options->error);
    if (status == PRECEDO_OK)
        crew->size = (struct vacancies){precedo_executor_workers(crew->executor), workers.urgent_workers};
    else
        precedo_completions_destroy(crew->ended);
    return status;
}

void crew_dismiss(struct crew *crew) {
    if (crew->processes)
        precedo_processes_destroy(crew->processes);
    else
        precedo_executor_destroy(crew->executor);
    precedo_completions_destroy(crew->ended);
    while (crew->finished) crew_forget_finished(crew);
}

bool crew_has_caller(const struct crew *crew) {
    return employer == crew;
}

static void occupy(struct vacancies *idle, bool urgent_worker) {
    unsigned *const count =
        idle->urgent && (urgent_worker || !idle->ordinary) ? &idle->urgent : &idle->ordinary;
    if (*count > 0) --*count;
}

struct vacancies crew_vacancies(const struct crew *crew) {
    struct vacancies idle = crew->size;
    for (struct link *link = crew->running; link; link = ring_next(crew->running, link))
        occupy(&idle, u32_load(&claim_at(link)->on_urgent_worker, RELAXED));
    return idle;
}

static int run_claim(void *arg, void **result) {
    struct claim *const claim = arg;
    const struct crew *const crew = employer = claim->crew;
    u32_store(&claim->on_urgent_worker, (unsigned)precedo_worker_index() >= crew->size.ordinary, RELAXED);

    precedo_bytes *output = NULL;
    const int code = crew->processes ? precedo_processes_run(crew->processes, &claim->call, &output)
                                     : precedo_handler_run(crew->handlers, &claim->call, &output);
    if (!output || output->size <= PRECEDO_CLUSTER_MAX_PAYLOAD) {
        *result = output;
        return code;
    }
    const size_t size = output->size;
    precedo_bytes_free(output);
    return precedo_fail(PRECEDO_TOO_LARGE, "the output has %zu bytes, and a cluster takes at most %zu", size,
                        PRECEDO_CLUSTER_MAX_PAYLOAD);
}

/* Copies `text` and a zero byte to `*end`, and moves that on. */
static struct span append(char **end, struct span text) {
    char *const copy = memcpy(*end, text.data, text.size);
    copy[text.size] = '\0';
    *end += text.size + 1;
    return (struct span){copy, text.size};
}

static struct claim *claim_create(struct crew *crew, const struct assignment *assignment, instant now) {
    const size_t size =
        assignment->input.size + assignment->handler.size + assignment->hold.id.size + TICKET_SIZE;
    struct claim *const claim = malloc(sizeof *claim + size + 4);
    if (!claim) return NULL;
    *claim = (struct claim){.crew = crew, .renewed = now, .call.size = assignment->input.size};
    char *end = claim->bytes;
    claim->call.input = append(&end, assignment->input).data;
    claim->call.handler = append(&end, assignment->handler).data;
    claim->hold.id = append(&end, assignment->hold.id);
    claim->hold.ticket = append(&end, assignment->hold.ticket);
    return claim;
}

static bool claim_submit(struct claim *claim, const struct assignment *assignment) {
    struct about about;
    read_about(assignment->about, &about);
    const precedo_job job = {
        .run = run_claim,
        .arg = claim,
        .priority = assignment->priority,
        .drop_result = precedo_bytes_free,
        .label = about.label,
        .tag = about.tag,
        .run_limit = assignment->run_limit,
        .earlier_attempts = assignment->attempt - 1,
        .completions = claim->crew->ended,
        .context = claim,
    };
    return precedo_submit_job(claim->crew->executor, &job, &claim->future) == PRECEDO_OK;
}

void crew_assign(struct crew *crew, const struct assignment *assignment, struct vacancies *idle,
                 instant now) {
    struct claim *const claim = claim_create(crew, assignment, now);
    if (!claim) return;
    const bool urgent_worker = assignment->priority < crew->urgent_below && idle->urgent > 0;
    claim->on_urgent_worker.value = urgent_worker;
    if (!claim_submit(claim, assignment)) {
        free(claim);
        return;
    }
    occupy(idle, urgent_worker);
    ring_append(&crew->running, &claim->link);
}

void crew_interrupt(struct crew *crew) {
    for (struct link *link = crew->running; link; link = ring_next(crew->running, link))
        precedo_future_cancel(claim_at(link)->future, true);
}

void crew_collect(struct crew *crew) {
    enum {
        AT_ONCE = 128
    };
    for (size_t count = AT_ONCE; count == AT_ONCE;) {
        precedo_completion ended[AT_ONCE];
        count = precedo_completions_take(crew->ended, ended, AT_ONCE);
        for (size_t i = 0; i < count; i++) {
            struct claim *const claim = ended[i].context;
            ring_remove(&crew->running, &claim->link);
            ring_append(&crew->finished, &claim->link);
            precedo_future_release(ended[i].future);
        }
    }
}

void claim_pack_report(const struct claim *claim, struct packer *request) {
    void *result = NULL;
    const precedo_status status = precedo_future_get_for(claim->future, 0, &result);
    const precedo_bytes *const output = result;
    const char *const message = precedo_future_message(claim->future);
    const struct ending ending = {
        .code = precedo_future_error(claim->future),
        .message = {message, strnlen(message, BYTES_PER_REQUEST)},
        .has_output = output != NULL,
        .output = output ? (struct span){output->data, output->size} : span_of(""),
    };
    pack_report(request, claim->hold, precedo_future_progress(claim->future), status, &ending);
}

void crew_forget_finished(struct crew *crew) {
    struct claim *const claim = claim_at(crew->finished);
    ring_remove(&crew->finished, &claim->link);
    precedo_future_release(claim->future);
    free(claim);
}
