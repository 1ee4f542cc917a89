#include "config.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2,
    MOST_JOBS = 10000000,
};

static const char usage[] =
    "usage: simserver [OPTION]...\n"
    "Runs simulations by priority, for HTTP clients.\n"
    "\n"
    "  --host ADDRESS      where to listen (127.0.0.1)\n"
    "  --port N            which port; 0 picks a free one (8080)\n"
    "  --workers N         workers for any job (one a CPU)\n"
    "  --urgent-workers N  further workers, for priorities below 0 (2)\n"
    "  --nice N            how far the ordinary workers give way, from 0 to 19 (19)\n"
    "  --processes         run jobs in child processes\n"
    "  --max-queued N      jobs that may wait; urgent ones have as many places again (100000)\n"
    "  --keep N            finished jobs to remember (10000)\n"
    "  --grace SECONDS     how long SIGTERM drains before it aborts (5)\n"
    "  --redis URL         be a front end: queue jobs on this Redis or Valkey server\n"
    "  --node              with --redis: run that queue's jobs; listens only if given --port\n"
    "  --queue NAME        with --redis: which queue (simserver)\n";

static const struct option known[] = {
    {"host", required_argument, NULL, 'H'},
    {"port", required_argument, NULL, 'p'},
    {"workers", required_argument, NULL, 'w'},
    {"urgent-workers", required_argument, NULL, 'u'},
    {"nice", required_argument, NULL, 'n'},
    {"processes", no_argument, NULL, 'P'},
    {"max-queued", required_argument, NULL, 'm'},
    {"keep", required_argument, NULL, 'k'},
    {"grace", required_argument, NULL, 'g'},
    {"redis", required_argument, NULL, 'r'},
    {"node", no_argument, NULL, 'N'},
    {"queue", required_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static unsigned number(const char *name, long least, long most) {
    char *end;
    const long value = strtol(optarg, &end, 10);
    if (end == optarg || *end || value < least || value > most)
        errx(EXIT_USAGE, "--%s must be a whole number from %ld to %ld, not '%s'", name, least, most, optarg);
    return (unsigned)value;
}

static void apply(config *self, int letter, const char *name) {
    switch (letter) {
    case 'H': self->host = optarg; break;
    case 'p':
        self->port = number(name, 0, UINT16_MAX);
        self->listens = true;
        break;
    case 'w': self->executor.workers = number(name, 1, PRECEDO_MAX_WORKERS); break;
    case 'u': self->executor.urgent_workers = number(name, 0, PRECEDO_MAX_WORKERS); break;
    case 'n': self->executor.worker_nice = (int)number(name, 0, 19); break;
    case 'P': self->processes = true; break;
    case 'm': self->executor.max_queued = number(name, 1, MOST_JOBS); break;
    case 'k': self->keep = number(name, 1, MOST_JOBS); break;
    case 'g': self->grace_seconds = number(name, 0, 86400); break;
    case 'r': self->redis = optarg; break;
    case 'N': self->node = true; break;
    case 'q': self->queue = optarg; break;
    case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
    default: errx(EXIT_USAGE, "--help lists the options");
    }
}

static void check_combination(const config *self) {
    if (!self->redis && (self->node || self->queue)) errx(EXIT_USAGE, "--node and --queue need --redis URL");
    if (self->redis && !self->node && self->processes)
        errx(EXIT_USAGE, "a front end runs no jobs: give --processes to the nodes");
}

config config_parse(int argc, char **argv) {
    config self = {
        .host = "127.0.0.1",
        .port = 8080,
        .executor = {.name = "jobs", .urgent_workers = 2, .worker_nice = 19, .max_queued = 100000},
        .keep = 10000,
        .grace_seconds = 5,
    };
    for (int letter, index = 0; (letter = getopt_long(argc, argv, "h", known, &index)) != -1;)
        apply(&self, letter, known[index].name);
    if (optind < argc) errx(EXIT_USAGE, "every argument must belong to an option; --help lists them");
    check_combination(&self);

    self.listens = self.listens || !self.node;
    if (!self.queue) self.queue = "simserver";
    return self;
}
