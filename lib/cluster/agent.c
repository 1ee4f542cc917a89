#include "cluster/agent.h"

#include <inttypes.h>
#include <stdio.h>

#include "cluster/waiting.h"

#define PROGRESS_INTERVAL PRECEDO_MS(250)
/* A job that ends sooner than this costs no announcement of its start, and no listening for its stop. */
#define SHORT_JOB PRECEDO_MS(10)
/* Less than an exchange takes, so reports do well to wait this long for the jobs that have
 * only just begun. */
#define INSTANT_JOB PRECEDO_US(50)

bool agent_init(struct agent *agent, struct server *server, struct crew *crew, precedo_duration lease) {
    *agent = (struct agent){
        .server = server,
        .crew = crew,
        .lease = lease,
        .direct.endpoint = server_endpoint(server),
        .parking.connection.endpoint = server_endpoint(server),
        .review_at = NEVER,
        .announce_at = NEVER,
    };
    return make_name(agent->name);
}

void agent_hang_up(struct agent *agent) {
    connection_close(&agent->direct);
    connection_close(&agent->parking.connection);
}

/* ---- Idle workers ---- */

static unsigned minus(unsigned from, unsigned amount) {
    return from > amount ? from - amount : 0;
}

/* The idle workers that the parked claim cannot fill. What that has reserved for an urgent worker, which has
 * since been taken, would go to an ordinary one. */
static struct vacancies unreserved(const struct agent *agent) {
    if (agent->leaving) return (struct vacancies){0};
    const struct vacancies idle = crew_vacancies(agent->crew);
    const struct vacancies reserved = agent->parking.reserved;
    const unsigned ordinary = minus(idle.ordinary, reserved.ordinary + minus(reserved.urgent, idle.urgent));
    const unsigned urgent = minus(idle.urgent, reserved.urgent + minus(reserved.ordinary, idle.ordinary));
    return (struct vacancies){ordinary < JOBS_PER_REQUEST ? ordinary : JOBS_PER_REQUEST,
                              urgent < JOBS_PER_REQUEST ? urgent : JOBS_PER_REQUEST};
}

enum reach {
    NO_JOBS,
    URGENT_JOBS,
    ALL_JOBS
};

static enum reach reach_of(struct vacancies vacancies) {
    if (vacancies.ordinary > 0) return ALL_JOBS;
    return vacancies.urgent > 0 ? URGENT_JOBS : NO_JOBS;
}

/* Whether the parked connection waits on the wrong bell. */
static bool must_unpark(const struct agent *agent) {
    const struct parking *const parking = &agent->parking;
    if (parking->replies_due == 0 || parking->recalled) return false;
    if (agent->leaving) return reach_of(parking->reserved) != NO_JOBS;
    return reach_of(unreserved(agent)) > reach_of(parking->reserved);
}

/* ---- Leases ---- */

static instant next_review(const struct agent *agent, instant now) {
    return now + earlier(PROGRESS_INTERVAL, agent->lease / 12);
}

/* A review marks a lease that is a quarter spent, so it is renewed by the time that a third is. */
static void review(struct agent *agent, instant now, bool renew_all) {
    struct link *const running = agent->crew->running;
    for (struct link *link = running; link; link = ring_next(running, link)) {
        struct claim *const claim = claim_at(link);
        claim->to_renew |= renew_all || now - claim->renewed >= agent->lease / 4 ||
                           precedo_future_progress(claim->future) != claim->progress_sent;
        agent->renewals_due |= claim->to_renew;
    }
    agent->review_at = running ? next_review(agent, now) : NEVER;
}

static void announce_starts(struct agent *agent) {
    struct link *const running = agent->crew->running;
    for (struct link *link = running; link; link = ring_next(running, link)) {
        struct claim *const claim = claim_at(link);
        claim->to_renew |= !claim->announced;
        agent->renewals_due |= claim->to_renew;
    }
    agent->announce_at = NEVER;
}

/* ---- Exchanges ---- */

struct exchange {
    struct packer request;
    size_t reports; /* The first so many of the finished claims. */
    size_t renewals;
    struct claim *renewed[JOBS_PER_REQUEST];
};

static void pack_header(struct agent *agent, struct packer *request, struct vacancies vacancies,
                        bool unpark) {
    const struct exchange_header header = {
        .node = agent->name,
        .number = ++agent->requests,
        .lease = agent->lease,
        .vacancies = vacancies,
        .keeps_urgent = agent->crew->size.urgent > 0,
        .urgent_below = agent->crew->urgent_below,
        .unpark = unpark,
        .leaving = agent->leaving,
    };
    pack_exchange_header(request, &header);
}

static void pack_entries(const struct crew *crew, struct exchange *exchange, bool renewals_due) {
    for (struct link *link = crew->finished;
         link && exchange->reports < JOBS_PER_REQUEST && exchange->request.size < BYTES_PER_REQUEST;
         link = ring_next(crew->finished, link), exchange->reports++)
        claim_pack_report(claim_at(link), &exchange->request);

    for (struct link *link = renewals_due ? crew->running : NULL;
         link && exchange->renewals < JOBS_PER_REQUEST; link = ring_next(crew->running, link)) {
        struct claim *const claim = claim_at(link);
        if (!claim->to_renew) continue;
        claim->progress_sent = precedo_future_progress(claim->future);
        pack_renewal(&exchange->request, claim->hold, claim->progress_sent);
        exchange->renewed[exchange->renewals++] = claim;
    }
}

/* False if the reply makes no sense. */
static bool take_reply(struct agent *agent, struct reply reply, struct claim *const *renewed,
                       size_t renewals) {
    const instant now = clock_now();
    struct unpacker parts = {.rest = reply_text(reply)};
    agent->sweep_at = earlier(agent->sweep_at, instant_after(now, unpack_next_due(&parts)));
    agent->backlog = unpack_number(&parts, 1) != 0;

    for (size_t i = 0; i < renewals; i++) {
        renewed[i]->renewed = now;
        renewed[i]->to_renew = false;
        renewed[i]->announced = true;
        if (unpack_number(&parts, 1) != 0) precedo_future_cancel(renewed[i]->future, true);
    }
    if (parts.rest.size == 0) return !parts.failed;

    struct vacancies idle = crew_vacancies(agent->crew);
    for (struct assignment assignment; parts.rest.size > 0 && unpack_assignment(&parts, &assignment);)
        crew_assign(agent->crew, &assignment, &idle, now);
    agent->review_at = earlier(agent->review_at, next_review(agent, now));
    agent->announce_at = earlier(agent->announce_at, now + SHORT_JOB);
    return !parts.failed;
}

/* After a failure all of it is said again, which is harmless. Jobs that a lost reply held wait out their
 * lease. */
static precedo_status run_exchange(struct agent *agent, instant now, char *error) {
    /* Freed workers may find jobs in this very call, and then the parked connection can stay. */
    const bool unpark = !agent->crew->finished && must_unpark(agent);
    struct exchange exchange;
    exchange.request = (struct packer){0};
    exchange.reports = exchange.renewals = 0;
    pack_header(agent, &exchange.request, unreserved(agent), unpark);
    pack_entries(agent->crew, &exchange, agent->renewals_due);

    struct reply reply;
    connection_check(&agent->direct);
    precedo_status status = connection_run(&agent->direct, SCRIPT_EXCHANGE, &exchange.request, &reply, error);
    packer_clear(&exchange.request);
    if (status != PRECEDO_OK) return status;

    if (agent->sweep_at <= now) agent->sweep_at = NEVER;
    agent->renewals_due = exchange.renewals == JOBS_PER_REQUEST;
    agent->parking.recalled |= unpark;
    if (!take_reply(agent, reply, exchange.renewed, exchange.renewals))
        status = connection_garbled(&agent->direct, error);
    while (exchange.reports-- > 0) crew_forget_finished(agent->crew);
    reply_free(reply);
    return status;
}

/* ---- Parking ---- */

/* The broken connection may have taken a ring with it, for a job or for a stop. */
static precedo_status abandon_parking(struct agent *agent, precedo_status status) {
    connection_close(&agent->parking.connection);
    agent->parking = (struct parking){.connection = agent->parking.connection};
    agent->sweep_at = 0;
    review(agent, clock_now(), true);
    return status;
}

/* The wait ends after one lease at the latest, which is how an idle node notices that another has died. */
static precedo_status put_wait(struct agent *agent, enum reach reach, char *error) {
    const char *const key = server_endpoint(agent->server)->key;
    char own_bell[KEY_SIZE];
    char bell[KEY_SIZE];
    char seconds[32];
    snprintf(own_bell, sizeof own_bell, "%s:node:%s", key, agent->name);
    snprintf(bell, sizeof bell, reach == ALL_JOBS ? "%s:bell" : "%s:bell:%d", key, agent->crew->urgent_below);
    snprintf(seconds, sizeof seconds, "%" PRId64 "e-3", agent->lease / PRECEDO_MS(1));
    const char *const for_jobs[] = {"BZPOPMIN", own_bell, bell, seconds, NULL};
    const char *const for_stops[] = {"BZPOPMIN", own_bell, seconds, NULL};
    return connection_put_command(&agent->parking.connection, reach == NO_JOBS ? for_stops : for_jobs, error);
}

static precedo_status put_claim(struct agent *agent, struct vacancies vacancies, char *error) {
    struct packer request = {0};
    pack_header(agent, &request, vacancies, false);
    const precedo_status status =
        connection_put_script(&agent->parking.connection, SCRIPT_EXCHANGE, &request, error);
    packer_clear(&request);
    return status;
}

static precedo_status park(struct agent *agent, instant now, char *error) {
    struct parking *const parking = &agent->parking;
    const struct vacancies vacancies = unreserved(agent);
    const enum reach reach = reach_of(vacancies);
    precedo_status status = connection_open(&parking->connection, error);
    if (status == PRECEDO_OK) status = put_wait(agent, reach, error);
    if (status == PRECEDO_OK && reach != NO_JOBS) status = put_claim(agent, vacancies, error);
    if (status == PRECEDO_OK) status = connection_flush(&parking->connection, error);
    if (status != PRECEDO_OK) return abandon_parking(agent, status);

    parking->reserved = vacancies;
    parking->replies_due = reach == NO_JOBS ? 1 : 2;
    parking->overdue =
        instant_after(instant_after(now, agent->lease), server_endpoint(agent->server)->timeout);
    return PRECEDO_OK;
}

static bool take_parked_reply(struct agent *agent, struct reply reply) {
    struct parking *const parking = &agent->parking;
    const bool is_claim = --parking->replies_due == 0 && reach_of(parking->reserved) != NO_JOBS;
    if (parking->replies_due == 0) *parking = (struct parking){.connection = parking->connection};
    if (is_claim) return take_reply(agent, reply, NULL, 0);
    if (span_equal(reply_part(reply, 1), span_of("stop"))) review(agent, clock_now(), true);
    return true;
}

precedo_status agent_hear(struct agent *agent, char *error) {
    struct parking *const parking = &agent->parking;
    precedo_status status = connection_read(&parking->connection, error);
    /* A long reply is not overdue while it keeps coming. */
    const instant patience = deadline_after(server_endpoint(agent->server)->timeout);
    if (parking->overdue < patience) parking->overdue = patience;

    while (status == PRECEDO_OK && parking->replies_due > 0) {
        struct reply reply;
        status = connection_take(&parking->connection, &reply, error);
        if (!reply.redis) break;
        if (!take_parked_reply(agent, reply)) status = connection_garbled(&parking->connection, error);
        reply_free(reply);
    }
    return status == PRECEDO_OK ? status : abandon_parking(agent, status);
}

/* ---- What is due ---- */

static instant report_at(const struct crew *crew) {
    if (!crew->finished) return NEVER;
    const struct claim *const newest = crew->running ? claim_at(crew->running->prev) : NULL;
    return newest && !newest->announced ? newest->renewed + INSTANT_JOB : 0;
}

static instant exchange_at(const struct agent *agent) {
    if (agent->renewals_due || (!agent->crew->finished && must_unpark(agent))) return 0;
    return earlier(report_at(agent->crew), agent->sweep_at);
}

/* Parking waits for an exchange that is to claim jobs: in a backlog, or after a ring may have been missed.
 * With no idle worker it only listens for stops, and so waits until a job has proved not to be short. */
static bool must_park(const struct agent *agent) {
    if (agent->parking.replies_due > 0 || agent_is_done(agent)) return false;
    if (agent->sweep_at == 0 || (agent->crew->finished && agent->backlog)) return false;
    if (reach_of(unreserved(agent)) != NO_JOBS) return true;
    return agent->crew->running && claim_at(agent->crew->running)->announced;
}

precedo_status agent_act(struct agent *agent, char *error) {
    const instant now = clock_now();
    struct parking *const parking = &agent->parking;
    if (parking->replies_due > 0 && now >= parking->overdue)
        return abandon_parking(agent, connection_timed_out(&parking->connection, error));
    if (now >= agent->review_at) review(agent, now, false);
    if (now >= agent->announce_at) announce_starts(agent);

    const precedo_status status = must_park(agent) ? park(agent, now, error) : PRECEDO_OK;
    return status == PRECEDO_OK && now >= exchange_at(agent) ? run_exchange(agent, now, error) : status;
}

instant agent_next_act(const struct agent *agent) {
    if (must_park(agent)) return 0;
    const instant overdue = agent->parking.replies_due > 0 ? agent->parking.overdue : NEVER;
    return earlier(earlier(overdue, exchange_at(agent)), earlier(agent->review_at, agent->announce_at));
}

void agent_leave(struct agent *agent) {
    agent->leaving = true;
}

bool agent_is_done(const struct agent *agent) {
    return agent->leaving && !agent->crew->running && !agent->crew->finished &&
           reach_of(agent->parking.reserved) == NO_JOBS;
}
