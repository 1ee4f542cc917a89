#include "routes.h"

#include <stdlib.h>
#include <string.h>

#include "id.h"

typedef enum route_kind {
    REPORTS,
    STEERS_JOBS,
    ADDS_JOBS
} route_kind;

typedef struct route {
    const char *path; /* An id follows one that ends in a slash. */
    const char *method_name;
    enum evhttp_cmd_type method;
    route_kind kind;
    exchange_step *first_step;
} route;

#define METHOD(name) #name, EVHTTP_REQ_##name

static const route routes[] = {
    {"/jobs", METHOD(POST), ADDS_JOBS, post_job},
    {"/jobs/", METHOD(GET), STEERS_JOBS, get_job},
    {"/jobs/", METHOD(PATCH), STEERS_JOBS, patch_job},
    {"/jobs/", METHOD(DELETE), STEERS_JOBS, delete_job},
    {"/simulate", METHOD(POST), ADDS_JOBS, post_simulate},
    {"/weather", METHOD(POST), ADDS_JOBS, post_weather},
    {"/weather", METHOD(GET), STEERS_JOBS, get_weather},
    {"/metrics", METHOD(GET), REPORTS, get_metrics},
    {"/trace", METHOD(GET), REPORTS, get_trace},
    {"/failures", METHOD(GET), REPORTS, get_failures},
    {0},
};

/* Only the spelling that we hand out is an id: no sign, no leading zero and no overflow. */
static const char *skip_id(const char *text, uint64_t *id) {
    *id = strtoull(text, NULL, 10);
    const id_text canonical = id_format(*id);
    const size_t length = strlen(canonical.chars);
    return strncmp(text, canonical.chars, length) == 0 ? text + length : NULL;
}

static bool matches(const route *candidate, const char *path, uint64_t *id) {
    const size_t length = strlen(candidate->path);
    if (strncmp(path, candidate->path, length) != 0) return false;
    const char *rest = candidate->path[length - 1] == '/' ? skip_id(path + length, id) : path + length;
    return rest && (!*rest || strcmp(rest, "/") == 0);
}

static void follow(const route *chosen, exchange *self) {
    const phase now = self->server->phase;
    if (chosen->kind != REPORTS && !self->server->backend->methods->submit)
        exchange_refuse(self, STATUS_NOT_FOUND, "this is a node: send requests about jobs to a front end");
    else if (now == ABORTING || (now == DRAINING && chosen->kind == ADDS_JOBS))
        exchange_refuse_for(self, PRECEDO_SHUTDOWN);
    else
        chosen->first_step(self);
}

static void refuse_unrouted(exchange *self, const char *allowed) {
    if (*allowed) {
        reply_header(self->request, "Allow", allowed);
        exchange_refuse(self, STATUS_WRONG_METHOD, "this path takes %s", allowed);
    } else {
        exchange_refuse(self, STATUS_NOT_FOUND,
                        "no such path or job; there are /jobs, /jobs/ID, /simulate, /weather, /metrics, "
                        "/trace and /failures");
    }
}

void routes_dispatch(struct evhttp_request *request, void *owner) {
    exchange *self = exchange_begin(owner, request);
    if (!self) return;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    char allowed[32] = "";
    for (const route *candidate = routes; path && candidate->path; candidate++) {
        if (!matches(candidate, path, &self->order.id)) continue;
        if (candidate->method == evhttp_request_get_command(request)) {
            follow(candidate, self);
            return;
        }
        const size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof allowed - used, "%s%s", used ? ", " : "", candidate->method_name);
    }
    refuse_unrouted(self, allowed);
}
