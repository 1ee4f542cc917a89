# shellcheck shell=bash
# Each is: a name, the scenario that must catch it, a file under lib/, a piece of that file and what replaces it.

# Waking workers
bug no-recheck-before-parking wake/submit_as_worker_parks core/lane.c \
    'if (!has_queued_work && !work_has_arrived(lane)) return;' \
    'if (!has_queued_work) return;'
bug recheck-comes-before-the-flag wake/submit_as_worker_parks core/lane.c \
    'if (!has_queued_work) set_needs_waking(lane, true); if (!has_queued_work && !work_has_arrived(lane)) return;' \
    'if (!has_queued_work && !work_has_arrived(lane)) { set_needs_waking(lane, true); return; }'
bug no-chained-wake wake/chains_to_second_worker core/lane.c \
    'keep_a_worker_looking(lane, has_work);' \
    'keep_a_worker_looking(lane, has_work && !this_thread.worker);'
bug wake-comes-before-the-announcement wake/submit_as_worker_parks core/lane.c \
    'raise_inbox_urgency(lane, urgency); wake_if_needed(lane);' \
    'wake_if_needed(lane); raise_inbox_urgency(lane, urgency);'
bug worker-trusts-a-wake-up wake/submit_as_worker_parks core/lane.c \
    'while (!u32_load(&worker->woken, RELAXED)) futex_wait' \
    'if (!u32_load(&worker->woken, RELAXED)) futex_wait'
bug no-recheck-of-the-overflow urgent/overflow_as_ordinary_worker_parks core/lane.c \
    '|| u64_load(&lane->overflow_urgency, SEQ_CST)' \
    ''
bug lock-holder-ignores-the-overflow urgent/overflow_against_a_lock_holder core/lane.c \
    'if (unlock(lane)) wake_for_overflow' \
    'if (unlock(lane) && lane_is_urgent(lane)) wake_for_overflow'

# The inbox
bug urgency-cleared-after-collecting wake/two_submitters core/lane.c \
    'queue_push_all(&lane->queue, oldest, count);' \
    'queue_push_all(&lane->queue, oldest, count); u64_swap(&lane->inbox_urgency, 0, SEQ_CST);'
bug urgency-raised-without-a-cas order/urgent_job_in_the_inbox_goes_first core/lane.c \
    '!u64_cas(&lane->inbox_urgency, &announced, urgency, SEQ_CST)' \
    '(u64_swap(&lane->inbox_urgency, urgency, SEQ_CST), false)'
bug job-read-after-its-push wake/two_submitters core/lane.c \
    'raise_inbox_urgency(lane, urgency);' \
    'raise_inbox_urgency(lane, urgency_of(job->item.priority));'
bug lane-not-checked-once-locked urgent/promotion_against_cancel core/lane.c \
    'if (lane == job_lane(job)) {' \
    'if (lane) {'
bug locked-submit-overtakes-the-inbox order/equals_keep_their_order_across_paths core/place.c \
    'lane_collect(lane);' \
    ''
bug inbox-stays-open-after-shutdown shutdown/drain_against_submit core/shutdown.c \
    'lane_review_inbox(lane);' \
    ''

# The state word
bug getter-sleeps-on-a-second-look finish/against_two_gets core/job.c \
    '(uint32_t)state | JOB_SLEEPERS, deadline' \
    '(uint32_t)job_state(job), deadline'
bug release-decides-before-it-counts finish/against_two_releases core/job.c \
    'u64_add(&job->state, -JOB_REFERENCE, ACQ_REL) >= 2 * JOB_REFERENCE' \
    'u64_add(&job->state, -JOB_REFERENCE, ACQ_REL)'
bug finish-wakes-one-getter finish/against_two_gets core/ending.c \
    '(struct wake){word, .all = true}' \
    '(struct wake){word, .all = false}'
bug reference-released-before-the-callback callback/added_against_finish core/ending.c \
    'notify_unlocked(job, JOB_CALLBACK); job_release(job);' \
    'job_release(job); notify_unlocked(job, JOB_CALLBACK);'
bug spent-listener-kept-past-the-end loan/ends_with_a_cancel core/ending.c \
    'if (stays_on(listener) || listener->events & JOB_ENDED) ring_append(remaining' \
    'ring_append(remaining'

# Stopping
bug interrupt-wakes-no-sleep cancel/interrupt_against_sleep core/ending.c \
    'lane_wake_later(job_lane(job), (struct wake){&attempt->stop, .all = false});' \
    ''
bug late-cancel-is-forgotten cancel/interrupt_against_finish core/attempt.c \
    'if (u32_load(&attempt->stop, RELAXED) == PRECEDO_CANCELLED) { verdict' \
    'if (verdict.outcome.status == PRECEDO_CANCELLED) { verdict'
bug job-outruns-its-stop-callback cancel/stop_callback_against_return core/attempt.c \
    'while (u32_load(&attempt->stopping, ACQUIRE))' \
    'while (false)'
bug destroy-leaves-before-a-waiter destroy/waits_for_a_blocked_wait_idle core/executor.c \
    'wait_until_idle(executor, NEVER, true);' \
    'wait_until_idle(executor, NEVER, false);'
bug shutdown-leaves-a-submit-blocked block/against_shutdown core/shutdown.c \
    'if (lane->room[class].waiters) lane_signal(lane, &lane->room[class].signal);' \
    ';'

# Waiting
bug room-signalled-without-a-change block/against_a_start core/bound.c \
    'u32_add(&lane->room[class].signal, 1, RELAXED);' \
    ''
bug timer-thread-sleeps-through-a-new-timer delay/earlier_timer_against_timer_thread core/timers.c \
    'if (timers_next_due(lane) < lane->timer_wakes_at)' \
    'if (lane->timer_wakes_at == NEVER)'
bug cycle-refuses-both-waiters cycle/of_two_workers core/cycle.c \
    'waiter->visible = !closes;' \
    ''
bug waiter-leaves-without-the-lock wait/any_against_two_endings core/waiter.c \
    'if (!watch->listening) continue;' \
    'if (!watch->listening || job_is_final(watch->job)) continue;'
bug lock-forgets-other-sleepers lock/three_threads base/lock.c \
    'futex_wait(&lock->state, LOCK_HELD_WITH_SLEEPERS, NEVER);' \
    'if (futex_wait(&lock->state, LOCK_HELD_WITH_SLEEPERS, NEVER) && lock_try(lock)) return;'

# Above the core
bug bell-silenced-after-the-marks completions/emptying_against_an_ending compose/completions.c \
    'bell_silence(queue->bell); stack = u64_swap(&queue->stack, 0, ACQ_REL);' \
    'stack = u64_swap(&queue->stack, 0, ACQ_REL); bell_silence(queue->bell);'
bug group-wait-misses-a-join group/nested_wait_against_a_join compose/group.c \
    'if (state & WANTS_NEWS) { group_tell_news(group);' \
    'if (state & WANTS_NEWS) {'
bug thief-does-not-stop-the-owner loop/steal_back_and_forth map/range.c \
    'range_recall(range);' \
    ''
