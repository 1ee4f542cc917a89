/* A completion queue under real event loops. A lost wake-up hangs the loop, until the test's time is up. */
#include <event2/event.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <uv.h>

#include "compose/kit.h"

enum {
    JOBS = 5000,
    BATCH = 7
};

struct server {
    precedo_executor *executor;
    precedo_completions *queue;
    size_t submitted, delivered;
    unsigned char deliveries[JOBS];
};

static void submit_next(struct server *server) {
    if (server->submitted == JOBS) return;
    unsigned char *const slot = &server->deliveries[server->submitted++];
    POST(server->executor, .run = job_echo, .arg = slot, .priority = (int)(server->submitted % 3) - 1,
         .completions = server->queue, .context = slot);
}

static void server_start(struct server *server, size_t window) {
    *server =
        (struct server){.executor = EXECUTOR(.workers = 2, .urgent_workers = 1), .queue = completions_make()};
    for (size_t i = 0; i < window; i++) submit_next(server);
}

/* Returns whether there may be more. */
static bool serve_batch(struct server *server) {
    precedo_completion batch[BATCH];
    const size_t count = precedo_completions_take(server->queue, batch, BATCH);
    for (size_t i = 0; i < count; i++) {
        void *result = NULL;
        REQUIRE_OK(precedo_future_get_for(batch[i].future, 0, &result));
        REQUIRE(result == batch[i].context);
        ++*(unsigned char *)result;
        server->delivered++;
        precedo_future_release(batch[i].future);
        submit_next(server);
    }
    return count == BATCH;
}

static void server_stop(struct server *server) {
    end_executor(server->executor);
    precedo_completions_destroy(server->queue);
    for (size_t i = 0; i < JOBS; i++) REQUIRE(server->deliveries[i] == 1);
}

static void on_libuv_readable(uv_poll_t *watcher, int status, int events) {
    REQUIRE(status == 0 && events == UV_READABLE);
    struct server *const server = watcher->data;
    serve_batch(server);
    if (server->delivered == JOBS) uv_close((uv_handle_t *)watcher, NULL);
}

static void run_under_libuv(struct server *server) {
    uv_loop_t loop;
    uv_poll_t watcher = {.data = server};
    REQUIRE(uv_loop_init(&loop) == 0);
    REQUIRE(uv_poll_init(&loop, &watcher, precedo_completions_fd(server->queue)) == 0);
    REQUIRE(uv_poll_start(&watcher, UV_READABLE, on_libuv_readable) == 0);
    REQUIRE(uv_run(&loop, UV_RUN_DEFAULT) == 0 && uv_loop_close(&loop) == 0);
}

static void on_libevent_readable(evutil_socket_t fd, short events, void *server) {
    (void)fd;
    REQUIRE(events & EV_READ);
    serve_batch(server);
}

static void run_under_libevent(struct server *server) {
    struct event_base *const base = event_base_new();
    REQUIRE(base);
    struct event *const watcher = event_new(base, precedo_completions_fd(server->queue), EV_READ | EV_PERSIST,
                                            on_libevent_readable, server);
    REQUIRE(watcher && event_add(watcher, NULL) == 0);
    while (server->delivered < JOBS) REQUIRE(event_base_loop(base, EVLOOP_ONCE) == 0);
    event_free(watcher);
    event_base_free(base);
}

static void run_under_edge_triggered_epoll(struct server *server) {
    const int epoll = epoll_create1(EPOLL_CLOEXEC);
    struct epoll_event event = {.events = EPOLLIN | EPOLLET};
    REQUIRE(epoll_ctl(epoll, EPOLL_CTL_ADD, precedo_completions_fd(server->queue), &event) == 0);
    while (server->delivered < JOBS) {
        REQUIRE(epoll_wait(epoll, &event, 1, -1) == 1);
        while (serve_batch(server)) {
        }
    }
    close(epoll);
}

int main(void) {
    void (*const loops[])(struct server *) = {run_under_libuv, run_under_libevent,
                                              run_under_edge_triggered_epoll};
    const size_t windows[] = {2, 20, JOBS};
    for (size_t loop = 0; loop < COUNT_OF(loops); loop++) {
        for (size_t window = 0; window < COUNT_OF(windows); window++) {
            struct server server;
            server_start(&server, windows[window]);
            loops[loop](&server);
            server_stop(&server);
        }
    }
    return 0;
}
