/* A weather update queues a run for every field, on whichever nodes serve the queue. Users' runs arrive
 * meanwhile, the submitter restarts, and a runaway is called off.
 * usage: REDIS_URL=redis://host cluster_demo */
#include <precedo/cluster.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "simulation.h"

enum {
    FIELDS = 1000,
    YEARS = 100,
    USERS = 5,
    MOST_NODES = 8,
    ID_SIZE = 48
};

static char error[PRECEDO_ERROR_SIZE];

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s failed. %s\n", what, error);
    exit(EXIT_FAILURE);
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static precedo_cluster *join_queue(void) {
    const precedo_cluster_options options = {.url = getenv("REDIS_URL"), .queue = QUEUE, .error = error};
    precedo_cluster *cluster = NULL;
    require(precedo_cluster_connect(&options, &cluster) == PRECEDO_OK, "Connecting");
    return cluster;
}

static precedo_cluster_job job_for(const struct question *question, int priority) {
    return (precedo_cluster_job){
        .handler = "simulate", .input = question, .size = sizeof *question, .priority = priority};
}

/* Waits, checks the answer against a run on this thread, and releases the future. */
static struct answer finish(precedo_future *future, const struct question *question) {
    void *result = NULL;
    const precedo_status status = precedo_future_get_for(future, PRECEDO_SECONDS(100), &result);
    snprintf(error, sizeof error, "%s %s", precedo_status_string(status), precedo_future_message(future));
    const precedo_bytes *bytes = result;
    require(status == PRECEDO_OK && bytes->size == sizeof(struct answer), "A run");
    const struct answer answer = *(const struct answer *)bytes->data;
    precedo_future_release(future);

    soil_run here = soil_run_start(question->field, question->weather_seed);
    soil_run_for_years(&here, question->years, NULL, NULL);
    require(soil_run_equal(&here, &answer.run), "Comparing a run with a local one");
    return answer;
}

/* The ids follow from the data, so a restarted program knows them without having stored them. */
static void name_run(char id[ID_SIZE], const struct question *question) {
    snprintf(id, ID_SIZE, "weather-%llu/field-%u", (unsigned long long)question->weather_seed,
             question->field);
}

static void queue_update(precedo_cluster *cluster, const struct question *questions) {
    static precedo_cluster_job jobs[FIELDS];
    static char ids[FIELDS][ID_SIZE];
    for (size_t i = 0; i < FIELDS; i++) {
        name_run(ids[i], &questions[i]);
        jobs[i] = job_for(&questions[i], PRECEDO_BATCH);
        jobs[i].id = ids[i];
    }
    const double start = milliseconds();
    require(precedo_cluster_submit_many(cluster, jobs, FIELDS, NULL, NULL, error) == PRECEDO_OK,
            "The update");
    printf("New weather: the server accepted %d batch runs in %.0f ms.\n\n", FIELDS, milliseconds() - start);
}

static void serve_user(precedo_cluster *cluster, uint32_t field) {
    size_t queued = 0;
    require(precedo_cluster_count(cluster, &queued, NULL, error) == PRECEDO_OK, "Counting");
    const struct question question = {.weather_seed = 1, .field = field, .years = YEARS};
    const precedo_cluster_job job = job_for(&question, PRECEDO_INTERACTIVE);

    const double start = milliseconds();
    precedo_future *future = NULL;
    require(precedo_cluster_submit(cluster, &job, &future, error) == PRECEDO_OK, "A user's submit");
    precedo_future_get_for(future, PRECEDO_SECONDS(100), NULL);
    const double wait = milliseconds() - start;
    printf("  A user's run, with %4zu queued: answered in %5.1f ms by node %s\n", queued, wait,
           finish(future, &question).node);
    precedo_sleep(PRECEDO_MS(50));
}

static void collect_update(precedo_cluster *cluster, const struct question *questions) {
    struct {
        char name[sizeof((struct answer){0}).node];
        unsigned runs;
    } nodes[MOST_NODES] = {0};
    for (size_t i = 0; i < FIELDS; i++) {
        char id[ID_SIZE];
        name_run(id, &questions[i]);
        precedo_future *future = NULL;
        require(precedo_cluster_find(cluster, id, &future, error) == PRECEDO_OK, "Finding a run");
        const struct answer answer = finish(future, &questions[i]);

        size_t n = 0;
        while (n < MOST_NODES - 1 && nodes[n].runs > 0 && strcmp(nodes[n].name, answer.node) != 0) n++;
        memcpy(nodes[n].name, answer.node, sizeof answer.node);
        nodes[n].runs++;
    }
    printf("All %d results match a local run.\n", FIELDS);
    for (size_t n = 0; n < MOST_NODES && nodes[n].runs > 0; n++)
        printf("  Node %s made %u\n", nodes[n].name, nodes[n].runs);
}

static void call_off_runaway(precedo_cluster *cluster) {
    const struct question question = {.years = 100000000};
    const precedo_cluster_job job = job_for(&question, PRECEDO_INTERACTIVE);
    precedo_future *future = NULL;
    require(precedo_cluster_submit(cluster, &job, &future, error) == PRECEDO_OK, "The runaway's submit");
    require(precedo_future_get_for(future, PRECEDO_MS(400), NULL) == PRECEDO_TIMEOUT, "Timing out");
    printf("\nA run of a hundred million years is %.3f%% done after 400 ms. ",
           100 * precedo_future_progress(future));

    const double start = milliseconds();
    require(precedo_future_cancel_and_wait(future, NULL) == PRECEDO_CANCELLED, "Cancelling");
    printf("Cancelling it took %.1f ms.\n", milliseconds() - start);
    precedo_future_release(future);
}

int main(void) {
    static struct question questions[FIELDS];
    const uint64_t weather_seed = (uint64_t)time(NULL);
    for (uint32_t i = 0; i < FIELDS; i++) questions[i] = (struct question){weather_seed, i, YEARS};

    precedo_cluster *cluster = join_queue();
    queue_update(cluster, questions);
    for (uint32_t user = 0; user < USERS; user++) serve_user(cluster, user);

    printf("\nThe submitter disconnects, connects again, and finds its runs by their ids.\n");
    precedo_cluster_disconnect(cluster);
    cluster = join_queue();
    collect_update(cluster, questions);

    call_off_runaway(cluster);
    precedo_cluster_disconnect(cluster);
    return EXIT_SUCCESS;
}
