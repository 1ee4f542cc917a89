/* Speaking HTTP to simserver over a plain socket, so that a test decides every byte. */
#ifndef PRECEDO_TEST_CLIENT_H
#define PRECEDO_TEST_CLIENT_H

#include <jansson.h>
#include <stdbool.h>

#include "launch.h"
#include "support/require.h"

/* A job that holds its worker until it is cancelled. */
#define ENDLESS "{\"work_ms\": 3600000}"

/* What it points to lasts until the next response. */
typedef struct response {
    int status;
    const char *headers;
    const char *body;
    json_t *json; /* NULL if the body is something else. */
} response;

typedef struct job_path {
    char text[64];
} job_path;

int connect_to(const program *target);
void send_text(int socket, const char *text);
void send_request(int socket, const char *method, const char *path, const char *body);
response receive(int socket);

/* One request on a connection of its own; ask() goes to `server`. */
response ask_of(const program *target, const char *method, const char *path, const char *body);
response ask(const char *method, const char *path, const char *body);

/* A member of the body, which must be there and have that type. */
const char *text_in(response answer, const char *name);
double number_in(response answer, const char *name);

/* Requires that status, and an error that contains `words`. */
void require_refusal(response answer, int status, const char *words);

/* Posts a job, which must be accepted. */
job_path post_job(const char *body);
/* Posts an endless job, and returns once it runs. */
job_path hold_worker(void);
bool is_in_state(job_path job, const char *state);
/* A path that waits for the job to end. */
job_path waiting_for(job_path job);
response await_end(job_path job);

/* The value of a metric, named with its labels. */
double metric_of(const program *target, const char *name);
/* How many jobs are running, here or on the node. */
int running_jobs(void);

#endif
