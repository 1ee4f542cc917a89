#include <criterion/criterion.h>

#include "compose/kit.h"

TestSuite(lending, .timeout = 60);

Test(lending, an_urgent_job_pulls_its_prerequisites_ahead_of_the_batch) {
    precedo_executor *executor = paused_executor(1, 0);
    post(executor, PRECEDO_BATCH, job_mark, MARK("x"));
    precedo_future *a = submit(executor, PRECEDO_BATCH, job_mark, MARK("a"));
    precedo_future *b =
        SUBMIT(executor, .run = job_mark, .arg = MARK("b"), .priority = PRECEDO_BATCH, AFTER(a));
    POST(executor, .run = job_mark, .arg = MARK("y"), .priority = PRECEDO_BATCH, AFTER(a));
    POST(executor, .run = job_mark, .arg = MARK("c"), .priority = PRECEDO_INTERACTIVE, AFTER(b));
    end_executor(executor);
    cr_assert_str_eq(trail_take(), "abcxy");
    release_each((precedo_future *[]){a, b}, 2);
}

Test(lending, takes_a_batch_prerequisite_to_an_urgent_worker) {
    precedo_executor *executor = EXECUTOR(.workers = 1, .urgent_workers = 1);
    struct gate gate = {0};
    hold_workers(executor, &gate, 1);
    precedo_future *head = submit(executor, PRECEDO_BATCH, job_echo, NULL);
    precedo_future *tail =
        chain(executor, head, 3, (precedo_job){.run = job_echo, .priority = PRECEDO_BATCH});
    cr_assert_eq(finish(SUBMIT(executor, .run = job_echo, .priority = PRECEDO_INTERACTIVE, AFTER(tail))),
                 PRECEDO_OK);
    gate_open(&gate);
    release_each((precedo_future *[]){head, tail}, 2);
    end_executor(executor);
}

static int promote(void *tail, void **result) {
    (void)result;
    return (int)precedo_future_set_priority(tail, -5);
}

Test(lending, reaches_up_a_long_chain_on_a_small_stack_and_is_given_back) {
    precedo_executor *executor = paused_executor(1, 0);
    precedo_executor *helper = EXECUTOR(.workers = 1, .stack_size = 1);
    precedo_future *head = submit(executor, 9, job_echo, NULL);
    precedo_future *tail = chain(executor, head, 100000, (precedo_job){.run = job_echo, .priority = 9});
    cr_assert_eq(finish(submit(helper, 0, promote, tail)), PRECEDO_OK);
    cr_assert_eq(precedo_future_priority(head), -5);
    cr_assert(precedo_future_cancel(tail, false));
    cr_assert_eq(precedo_future_priority(head), 9);
    release_each((precedo_future *[]){head, tail}, 2);
    end_executor(helper);
    end_executor(executor);
}

static int yield_once_told(void *gate, void **result) {
    (void)result;
    gate_pass(gate);
    return precedo_should_yield();
}

Test(lending, a_running_prerequisite_does_not_yield_to_less_than_its_lender) {
    precedo_executor *executor = EXECUTOR(.workers = 1);
    struct gate gate = {0};
    precedo_future *running = submit(executor, PRECEDO_BATCH, yield_once_told, &gate);
    gate_await_arrivals(&gate, 1);
    POST(executor, .run = job_echo, .priority = PRECEDO_INTERACTIVE, AFTER(running));
    post(executor, PRECEDO_NORMAL, job_echo, NULL);
    gate_open(&gate);
    cr_assert_eq(finish(running), PRECEDO_OK);
    end_executor(executor);
}

/* A model: in any graph, each job has the most urgent of its own priority and its live dependents'. */

enum {
    NODES = 24,
    MOST_EDGES = 3
};

struct node {
    precedo_future *future;
    int own;
    bool cancelled;
    unsigned edge_count;
    unsigned after[MOST_EDGES];
};

static void check_against_model(struct node *nodes, unsigned count) {
    int due[NODES];
    for (unsigned i = 0; i < count; i++) {
        due[i] = nodes[i].own;
        for (unsigned e = 0; e < nodes[i].edge_count; e++)
            nodes[i].cancelled |= nodes[nodes[i].after[e]].cancelled;
        cr_assert_eq(precedo_future_is_cancelled(nodes[i].future), nodes[i].cancelled);
    }
    for (unsigned i = count; i-- > 0;) {
        if (nodes[i].cancelled) continue;
        cr_assert_eq(precedo_future_priority(nodes[i].future), due[i]);
        for (unsigned e = 0; e < nodes[i].edge_count; e++)
            if (due[i] < due[nodes[i].after[e]]) due[nodes[i].after[e]] = due[i];
    }
}

static void add_node(struct node *nodes, unsigned index, precedo_executor *executor, int priority,
                     struct random *random) {
    struct node *node = &nodes[index];
    *node = (struct node){.own = priority, .edge_count = index ? random_below(random, MOST_EDGES + 1) : 0};
    precedo_future *after[MOST_EDGES] = {0};
    for (unsigned e = 0; e < node->edge_count; e++) {
        node->after[e] = random_below(random, index);
        after[e] = nodes[node->after[e]].future;
    }
    node->future = SUBMIT(executor, .run = job_forbidden, .priority = priority, .after = after,
                          .after_count = node->edge_count);
}

Test(lending, matches_a_model_in_random_graphs_over_two_executors) {
    precedo_executor *executors[] = {paused_executor(1, 1), paused_executor(1, 0)};
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = {seed};
        struct node nodes[NODES];
        for (unsigned count = 0; count < NODES; check_against_model(nodes, count)) {
            const int priority = (int)random_below(&random, 7) - 3;
            struct node *node = count ? &nodes[random_below(&random, count)] : NULL;
            if (!node || random_one_in(&random, 3)) {
                add_node(nodes, count++, executors[random_below(&random, 2)], priority, &random);
            } else if (random_one_in(&random, 20)) {
                node->cancelled |= precedo_future_cancel(node->future, false);
            } else if (precedo_future_set_priority(node->future, priority) == PRECEDO_OK) {
                node->own = priority;
            }
        }
        for (unsigned i = 0; i < NODES; i++) precedo_future_cancel(nodes[i].future, false);
        for (unsigned i = 0; i < NODES; i++) precedo_future_release(nodes[i].future);
    }
    end_executor(executors[0]);
    end_executor(executors[1]);
}

Test(lending, a_crowd_of_lenders_matches_a_model) {
    enum {
        CROWD = 100,
        OWN = 1000
    };
    precedo_executor *executor = paused_executor(1, 0);
    precedo_future *borrower = submit(executor, OWN, job_echo, NULL);
    precedo_future *lenders[CROWD] = {0};
    int lent[CROWD];
    struct random random = {1};
    for (unsigned step = 0, best = 0; step < 20000; step++) {
        const unsigned i = random_one_in(&random, 3) ? best : random_below(&random, CROWD);
        lent[i] = (int)random_below(&random, 300) + (int)(step % 800);
        if (!lenders[i]) {
            lenders[i] = SUBMIT(executor, .run = job_echo, .priority = lent[i], AFTER(borrower));
        } else if (random_one_in(&random, 2)) {
            REQUIRE_OK(precedo_future_set_priority(lenders[i], lent[i]));
        } else {
            REQUIRE(precedo_future_cancel(lenders[i], false));
            precedo_future_release(lenders[i]);
            lenders[i] = NULL;
        }
        int due = OWN;
        for (unsigned j = 0; j < CROWD; j++)
            if (lenders[j] && lent[j] < due) due = lent[best = j];
        REQUIRE(precedo_future_priority(borrower) == due);
    }
    release_each(lenders, CROWD);
    precedo_future_release(borrower);
    end_executor(executor);
}

Test(lending, a_refused_change_does_not_surface_when_the_loan_ends) {
    precedo_executor *executor = paused_executor(1, 0);
    const struct pledge borrower = PLEDGE(.priority = 10);
    precedo_future *lender = SUBMIT(executor, .run = job_forbidden, AFTER(borrower.future));
    precedo_promise_set_running(borrower.promise, true, 1);
    cr_assert_eq(precedo_future_set_priority(borrower.future, 5), PRECEDO_TOO_LATE);
    precedo_promise_set_running(borrower.promise, false, 1);
    cr_assert(precedo_future_cancel(lender, false));
    cr_assert_eq(precedo_future_priority(borrower.future), 10);
    precedo_future_release(lender);
    pledge_release(borrower);
    end_executor(executor);
}

/* Each takes back the best loan. Searching the others for the next would outlast the suite's timeout. */
Test(lending, a_crowd_can_leave_most_urgent_first) {
    enum {
        CROWD = 200000
    };
    precedo_executor *executor = paused_executor(1, 0);
    precedo_future *borrower = submit(executor, CROWD, job_echo, NULL);
    precedo_group *group = group_make(executor);
    for (int i = 0; i < CROWD; i++)
        POST(executor, .run = job_forbidden, .priority = i, .group = group, AFTER(borrower));
    REQUIRE_OK(precedo_group_cancel(group, false, NULL));
    cr_assert_eq(precedo_future_priority(borrower), CROWD);
    precedo_group_release(group);
    precedo_future_release(borrower);
    end_executor(executor);
}
