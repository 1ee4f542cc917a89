#include "process/driver.h"

#include <errno.h>
#include <precedo/current.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/ring.h"
#include "core/attempt.h"
#include "os/futex.h"

enum {
    PROGRESS_INTERVAL_NS = 25000000,
    FIRST_BACK_OFF_NS = 1000000,
    BACK_OFF_DOUBLINGS = 8
};

PRECEDO_PRINTF(2, 3) static void note_trouble(struct driver *driver, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(driver->trouble, sizeof driver->trouble, format, values);
    va_end(values);
}

/* Waiting */

static void rouse(void *channel) {
    channel_rouse(channel);
}

/* A call that is answered without a sleep never pays for the callback. */
static bool stop_is_requested(struct driver *driver) {
    if (!driver->hears_stops) precedo_on_stop(rouse, &driver->child.channel);
    driver->hears_stops = true;
    return precedo_stop_requested();
}

static bool stop_was_passed_on(const struct driver *driver) {
    return driver->stops % 2 == 1;
}

static void count_stop(struct driver *driver) {
    u32_store(&driver->child.channel.mailbox->stops, ++driver->stops, RELAXED);
}

static void pass_stop_on(struct driver *driver) {
    count_stop(driver);
    futex_wake_shared(&driver->child.channel.mailbox->stops);
    driver->give_up_at = deadline_after(driver->rules->grace);
}

static void pass_progress_back(struct driver *driver) {
    const uint32_t millionths = u32_load(&driver->child.channel.mailbox->progress, RELAXED);
    if (millionths != driver->progress) precedo_set_progress(millionths / 1e6);
    driver->progress = millionths;
}

/* The host asks rather than the child tells, so that precedo_set_progress() stays cheap in an inner loop. */
static void follow_progress(struct driver *driver, instant now) {
    if (now < driver->next_look) return;
    pass_progress_back(driver);
    if (driver->next_look) futex_wake_shared(&driver->child.channel.mailbox->stops);
    driver->next_look = instant_after(now, PROGRESS_INTERVAL_NS);
}

static bool keep_waiting_for_hello(struct channel *channel, instant *wake_at) {
    struct driver *const driver = CONTAINER_OF(channel, struct driver, child.channel);
    *wake_at = driver->give_up_at;
    return !child_is_dead(&driver->child) && !stop_is_requested(driver) && clock_now() < driver->give_up_at;
}

static bool keep_waiting_for_reply(struct channel *channel, instant *wake_at) {
    struct driver *const driver = CONTAINER_OF(channel, struct driver, child.channel);
    if (child_is_dead(&driver->child)) return false;
    if (stop_is_requested(driver) && !stop_was_passed_on(driver)) pass_stop_on(driver);

    const instant now = clock_now();
    follow_progress(driver, now);
    *wake_at = driver->next_look < driver->give_up_at ? driver->next_look : driver->give_up_at;
    return now < driver->give_up_at;
}

static void begin_waiting(struct driver *driver, bool (*keep_waiting)(struct channel *, instant *),
                          instant give_up_at) {
    driver->child.channel.keep_waiting = keep_waiting;
    driver->give_up_at = give_up_at;
}

/* Must come before the channel closes, as the callback writes to it. */
static void end_waiting(struct driver *driver) {
    if (driver->hears_stops) precedo_on_stop(NULL, NULL);
    driver->hears_stops = false;
}

/* Starting and ending children */

/* The first death costs no wait: most are the fault of one input. */
static void back_off(struct driver *driver) {
    const unsigned earlier = driver->deaths_in_a_row;
    if (earlier <= BACK_OFF_DOUBLINGS) driver->deaths_in_a_row++;
    driver->next_start = earlier ? deadline_after((int64_t)FIRST_BACK_OFF_NS << (earlier - 1)) : 0;
}

static const char *program_of(const struct driver *driver) {
    return driver->rules->command.argv[0];
}

static bool spawn(struct driver *driver) {
    driver->greeted = false;
    driver->hello_due = deadline_after(driver->rules->start_limit);
    driver->calls_done = 0;
    driver->stops = 0;
    const int error = child_start(&driver->child, &driver->rules->command, driver->worker_index);
    driver->starved = error == ENOMEM || error == EAGAIN || error == EMFILE || error == ENFILE;
    if (!error) return true;
    note_trouble(driver, "cannot start %.160s: %s", program_of(driver), strerrordesc_np(error));
    back_off(driver);
    return false;
}

/* Lets the next child start up while the worker is idle or busy with other things. */
static void spawn_ahead(struct driver *driver) {
    if (driver->next_start <= clock_now()) spawn(driver);
}

static void bury_unready(struct driver *driver, const struct frame_reader *hello,
                         enum frame_progress progress) {
    const char *const program = program_of(driver);
    const bool died = child_is_dead(&driver->child);
    child_end(&driver->child, 0);
    back_off(driver);
    if (progress == FRAME_MALFORMED)
        note_trouble(driver, "%.160s sent a malformed frame: %s", program, hello->fault);
    else if (progress == FRAME_WHOLE)
        note_trouble(driver, "%.100s cannot serve: %s", program,
                     hello->text ? (char *)hello->text->data : "");
    else if (died)
        note_trouble(driver, "%.100s %s before it called precedo_child_main()", program,
                     child_epitaph(&driver->child).text);
    else
        note_trouble(driver, "%.160s did not call precedo_child_main() within %g s", program,
                     (double)driver->rules->start_limit / 1e9);
}

/* A stop request ends the wait, and leaves the child starting for the next call. */
static bool greet(struct driver *driver) {
    struct frame_reader hello = {.kinds = FRAME_BIT(FRAME_HELLO)};
    begin_waiting(driver, keep_waiting_for_hello, driver->hello_due);
    const enum frame_progress progress = channel_receive(&driver->child.channel, &hello);
    end_waiting(driver);

    driver->greeted = progress == FRAME_WHOLE && hello.header.code == 0;
    if (!driver->greeted && (hello.read > 0 || !precedo_stop_requested()))
        bury_unready(driver, &hello, progress);
    frame_reader_free(&hello);
    return driver->greeted;
}

static bool make_ready(struct driver *driver) {
    if (!child_exists(&driver->child)) {
        if (precedo_sleep(driver->next_start - clock_now()) != PRECEDO_OK || !spawn(driver)) return false;
    }
    return driver->greeted || greet(driver);
}

bool driver_start(struct driver *driver, const struct child_rules *rules, int worker_index) {
    *driver = (struct driver){.rules = rules, .worker_index = worker_index};
    return make_ready(driver);
}

void driver_dismiss(struct driver *driver) {
    if (!child_exists(&driver->child)) return;
    if (driver->greeted) channel_send(&driver->child.channel, &(struct frame_parts){.kind = FRAME_GOODBYE});
    child_end(&driver->child, driver->greeted ? deadline_after(driver->rules->grace) : 0);
}

/* Calls */

static enum frame_progress exchange(struct driver *driver, const precedo_call *call,
                                    struct frame_reader *reply) {
    struct channel *const channel = &driver->child.channel;
    if (stop_was_passed_on(driver)) count_stop(driver);
    u32_store(&channel->mailbox->entered, false, RELAXED);
    u32_store(&channel->mailbox->progress, 0, RELAXED);
    driver->progress = 0;
    driver->next_look = 0;

    const struct frame_parts request = {.kind = FRAME_CALL,
                                        .attempt = precedo_attempt(),
                                        .text = call->handler,
                                        .payload = call->input,
                                        .payload_size = call->size};
    begin_waiting(driver, keep_waiting_for_reply, NEVER);
    const enum frame_progress progress =
        channel_send(channel, &request) ? channel_receive(channel, reply) : FRAME_PARTIAL;
    end_waiting(driver);
    pass_progress_back(driver);
    return progress;
}

static int deliver(const precedo_call *call, struct frame_reader *reply, precedo_bytes **output) {
    const int code = reply->header.code;
    if (!reply->text || !reply->payload)
        return precedo_fail(ENOMEM, "no memory for the output of \"%s\"", call->handler);
    if (code == 0 || reply->payload->size > 0) {
        *output = reply->payload;
        reply->payload = NULL;
    }
    return code ? precedo_fail(code, "%s", (const char *)reply->text->data) : 0;
}

/* Starting and ending children is no part of the job in hand, so it must not use up that job's run limit. */

static bool make_ready_for_call(struct driver *driver) {
    if (child_exists(&driver->child) && driver->greeted) return true;
    const instant paused_at = attempt_pause_run_limit(this_thread.attempt);
    const bool ready = make_ready(driver);
    attempt_resume_run_limit(this_thread.attempt, paused_at);
    return ready;
}

static void replace_child(struct driver *driver) {
    const instant paused_at = attempt_pause_run_limit(this_thread.attempt);
    driver_dismiss(driver);
    spawn_ahead(driver);
    attempt_resume_run_limit(this_thread.attempt, paused_at);
}

static void count_call(struct driver *driver) {
    driver->deaths_in_a_row = 0;
    if (++driver->calls_done == driver->rules->recycle_after) replace_child(driver);
}

/* Ends a child that gave no proper reply, and says why in `trouble`. */
static void bury(struct driver *driver, const char *fault) {
    const bool ignored_stop = !fault && !child_is_dead(&driver->child);
    child_end(&driver->child, 0);
    if (ignored_stop)
        note_trouble(driver, "ignored a stop request, and was killed");
    else if (fault)
        note_trouble(driver, "sent a malformed frame, and was killed: %s", fault);
    else
        note_trouble(driver, "%s", child_epitaph(&driver->child).text);
    if (!ignored_stop) back_off(driver);
}

/* A child that died before it entered the handler, as an idle one may, is no fault of the call: with
 * `may_repeat` that goes to the next child. */
static int run_in_child(struct driver *driver, const precedo_call *call, precedo_bytes **output,
                        bool may_repeat) {
    if (precedo_stop_requested() || !make_ready_for_call(driver)) {
        if (precedo_stop_requested()) return precedo_fail(ECANCELED, "stopped before the call began");
        return precedo_fail(PRECEDO_NO_CHILD, "%s", driver->trouble);
    }
    struct frame_reader reply = {.kinds = FRAME_BIT(FRAME_REPLY)};
    if (exchange(driver, call, &reply) == FRAME_WHOLE) {
        const int code = deliver(call, &reply, output);
        frame_reader_free(&reply);
        count_call(driver);
        return code;
    }
    frame_reader_free(&reply);
    const bool innocent = !reply.fault && !u32_load(&driver->child.channel.mailbox->entered, RELAXED);
    bury(driver, reply.fault);
    if (innocent && may_repeat) return run_in_child(driver, call, output, false);

    const int code =
        precedo_fail(PRECEDO_CHILD_DIED, "the process running \"%s\" %s", call->handler, driver->trouble);
    replace_child(driver);
    return code;
}

int driver_run(struct driver *driver, const precedo_call *call, precedo_bytes **output) {
    return run_in_child(driver, call, output, true);
}
