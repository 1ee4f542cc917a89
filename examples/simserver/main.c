/* simserver: simulations by priority, over HTTP. docs/server.md has the requests, and a map of these files.
 */
#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>

#include "lifecycle.h"
#include "listen.h"

enum {
    HELPERS = 4,
    TRACE_LENGTH = 1000, /* For each worker. */
};

static void require(bool started, const char *what) {
    if (!started) errx(EXIT_FAILURE, "cannot set up %s", what);
}

static backend *start_backend(const config *settings) {
    if (!settings->redis) return local_backend(settings);
#ifdef SIMSERVER_WITH_CLUSTER
    return settings->node ? node_backend(settings) : front_end_backend(settings);
#else
    errx(EXIT_FAILURE, "--redis needs a build with hiredis");
#endif
}

/* A random start keeps an id from naming another job after a restart, or on another front end. */
static uint64_t first_id(void) {
    uint64_t bits;
    require(getentropy(&bits, sizeof bits) == 0, "the ids");
    return bits >> 2;
}

static void start(server *self) {
    self->backend = start_backend(self->settings);
    const precedo_executor_options helpers = {.name = "helpers", .workers = HELPERS};
    require(precedo_executor_create(&helpers, &self->helpers) == PRECEDO_OK, "the helper threads");

    precedo_executor *traced = self->backend->executor ? self->backend->executor : self->helpers;
    const precedo_timing_options timing = {.trace_length = TRACE_LENGTH};
    require(precedo_executor_start_timing(traced, &timing) == PRECEDO_OK, "timing");

    self->loop = event_base_new();
    require(self->loop && delivery_start(&self->delivery, self->loop), "the event loop");
    store_init(&self->jobs, self->delivery.queue, self->settings->keep);
    self->next_id = first_id();
}

static void serve(server *self) {
    lifecycle life;
    require(lifecycle_start(&life, self), "the signal handlers");
    struct evhttp *http = self->settings->listens ? listen_for_requests(self) : NULL;
    if (self->settings->node) printf("running jobs from the queue '%s'\n", self->settings->queue);
    fflush(stdout);

    if (event_base_dispatch(self->loop) != 0) errx(EXIT_FAILURE, "the event loop failed");

    if (http) evhttp_free(http);
    lifecycle_stop(&life);
}

static void stop(server *self) {
    precedo_executor_destroy(self->helpers);
    precedo_future_release(self->last_in_line);
    self->backend->methods->destroy(self->backend);
    delivery_stop(&self->delivery);
    store_destroy(&self->jobs);
    event_base_free(self->loop);
}

int main(int argc, char **argv) {
    precedo_child_main(simulation_handlers);

    const config settings = config_parse(argc, argv);
    signal(SIGPIPE, SIG_IGN);

    server self = {.settings = &settings};
    start(&self);
    serve(&self);
    stop(&self);
    return EXIT_SUCCESS;
}
