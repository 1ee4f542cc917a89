#include "cluster/format.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

static_assert(PRECEDO_OK == 0 && PRECEDO_FAILED == 2 && PRECEDO_CANCELLED == 3 && PRECEDO_EXPIRED == 4 &&
                  PRECEDO_OVERRAN == 5,
              "the scripts store these values");

#define MILLION 1000000
#define STILL_RUNNING 255
#define DEFAULT_MAX_LOSSES 5
/* Stands for forever. With today's date added, it is still exact in Lua's doubles. */
#define CENTURY PRECEDO_SECONDS(100 * 365.25 * 86400)

bool make_name(char name[NAME_SIZE + 1]) {
    uint64_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0) return false;
    snprintf(name, NAME_SIZE + 1, "%016" PRIx64, bits);
    return true;
}

/* Rounded up, so that nothing happens early. */
static void pack_duration(struct packer *packer, precedo_duration duration, precedo_duration unit) {
    const precedo_duration bounded = duration < CENTURY ? duration : CENTURY;
    pack_number(packer, 8, bounded > 0 ? (uint64_t)((bounded + unit - 1) / unit) : 0);
}

static void pack_microseconds(struct packer *packer, precedo_duration duration) {
    pack_duration(packer, duration, PRECEDO_US(1));
}

static void pack_int(struct packer *packer, int value) {
    pack_number(packer, 4, (uint32_t)value);
}

static int unpack_int(struct unpacker *unpacker) {
    return (int32_t)(uint32_t)unpack_number(unpacker, 4);
}

static void pack_fraction(struct packer *packer, double fraction) {
    pack_number(packer, 4, (uint64_t)(fraction * 2 * MILLION + 1) / 2);
}

precedo_duration unpack_next_due(struct unpacker *reply) {
    const uint64_t microseconds = unpack_number(reply, 8);
    return microseconds < CENTURY / 1000 ? (precedo_duration)microseconds * 1000 : PRECEDO_FOREVER;
}

void read_about(struct span packed, struct about *about) {
    struct unpacker parts = {.rest = packed};
    about->tag = unpack_number(&parts, 8);
    const struct span label = unpack_string(&parts, 1);
    memcpy(about->label, label.data, label.size);
    about->label[label.size] = '\0';
}

struct ending read_ending(struct span packed) {
    struct unpacker parts = {.rest = packed};
    struct ending ending = {.code = unpack_int(&parts)};
    ending.message = unpack_string(&parts, 4);
    ending.has_output = unpack_number(&parts, 1) != 0;
    ending.output = parts.rest;
    return ending;
}

static void pack_terms(struct packer *request, const precedo_cluster_job *job, precedo_duration keep_result) {
    const size_t opened = pack_open(request, 1);
    pack_duration(request, keep_result, PRECEDO_MS(1));
    pack_microseconds(request, job->start_within);
    pack_microseconds(request, job->retry_delay);
    pack_microseconds(request, job->retry_max_delay ? job->retry_max_delay : PRECEDO_FOREVER);
    pack_number(request, 4, job->retries);
    pack_fraction(request, job->retry_jitter);
    pack_number(request, 1, job->retry_overruns);
    pack_number(request, 1, job->max_losses ? job->max_losses : DEFAULT_MAX_LOSSES);
    pack_close(request, 1, opened);
}

static void pack_about(struct packer *request, const precedo_cluster_job *job) {
    const size_t opened = pack_open(request, 2);
    pack_number(request, 8, job->tag);
    pack_string(request, 1, span_of(job->label));
    pack_close(request, 2, opened);
}

static void pack_work(struct packer *request, const precedo_cluster_job *job) {
    const size_t opened = pack_open(request, 4);
    pack_number(request, 8, (uint64_t)job->run_limit);
    pack_string(request, 1, span_of(job->handler));
    pack_bytes(request, (struct span){job->input, job->size});
    pack_close(request, 4, opened);
}

void pack_identity(struct packer *request, struct identity identity) {
    pack_string(request, 1, identity.id);
    pack_number(request, 8, identity.stamp);
}

void pack_submission(struct packer *request, struct identity identity, const precedo_cluster_job *job,
                     precedo_duration keep_result) {
    pack_identity(request, identity);
    pack_int(request, job->priority);
    pack_microseconds(request, job->delay);
    pack_number(request, 1, job->start_within != 0 && job->start_within != PRECEDO_FOREVER);
    pack_terms(request, job, keep_result);
    pack_about(request, job);
    pack_work(request, job);
}

bool unpack_notice(struct unpacker *reply, struct notice *notice) {
    notice->stamp = unpack_number(reply, 8);
    notice->phase = (enum phase)unpack_number(reply, 1);
    notice->version = (uint32_t)unpack_number(reply, 4);
    notice->priority = unpack_int(reply);
    notice->attempts = (unsigned)unpack_number(reply, 4);
    notice->progress = (double)unpack_number(reply, 4) / MILLION;
    notice->timed = unpack_number(reply, 1) != 0;
    notice->status = (precedo_status)unpack_number(reply, 1);
    notice->about = unpack_string(reply, 2);
    notice->ending = unpack_string(reply, 4);
    return !reply->failed && notice->status != PRECEDO_TIMEOUT && notice->status <= PRECEDO_OVERRAN;
}

void pack_exchange_header(struct packer *request, const struct exchange_header *header) {
    pack_bytes(request, (struct span){header->node, NAME_SIZE});
    pack_number(request, 8, header->number);
    pack_microseconds(request, header->lease);
    pack_number(request, 4, header->vacancies.ordinary);
    pack_number(request, 4, header->vacancies.urgent);
    pack_number(request, 1, header->keeps_urgent);
    pack_int(request, header->urgent_below);
    pack_number(request, 1, header->unpark);
    pack_number(request, 1, header->leaving);
}

static void pack_entry_head(struct packer *request, struct hold hold, unsigned status, double progress) {
    pack_string(request, 1, hold.id);
    pack_bytes(request, hold.ticket);
    pack_number(request, 1, status);
    pack_fraction(request, progress);
}

void pack_renewal(struct packer *request, struct hold hold, double progress) {
    pack_entry_head(request, hold, STILL_RUNNING, progress);
    pack_string(request, 4, span_of(""));
}

void pack_report(struct packer *request, struct hold hold, double progress, precedo_status status,
                 const struct ending *ending) {
    pack_entry_head(request, hold, status, progress);
    const size_t opened = pack_open(request, 4);
    pack_int(request, ending->code);
    pack_string(request, 4, ending->message);
    pack_number(request, 1, ending->has_output);
    pack_bytes(request, ending->output);
    pack_close(request, 4, opened);
}

bool unpack_assignment(struct unpacker *reply, struct assignment *assignment) {
    assignment->hold.id = unpack_string(reply, 1);
    assignment->hold.ticket = unpack_bytes(reply, TICKET_SIZE);
    assignment->priority = unpack_int(reply);
    assignment->attempt = (unsigned)unpack_number(reply, 4);
    assignment->about = unpack_string(reply, 2);

    struct unpacker work = {.rest = unpack_string(reply, 4)};
    assignment->run_limit = (precedo_duration)unpack_number(&work, 8);
    assignment->handler = unpack_string(&work, 1);
    assignment->input = work.rest;
    return !reply->failed;
}
