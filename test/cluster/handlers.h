/* What the tests' nodes can run. Inputs and outputs are text, unless echoed. */
#ifndef PRECEDO_TEST_CLUSTER_HANDLERS_H
#define PRECEDO_TEST_CLUSTER_HANDLERS_H

#include <precedo/cluster.h>

#include "support/gate.h"

/* echo     gives its input back
 * mark     adds its input to the trail
 * gate     waits at gates[N], deaf to stop requests, and gives "run R" for the Rth run to reach any gate
 * linger   publishes a progress of 0.25, sleeps until it is stopped, and gives "stopped"
 * fail     fails with code 7 and its input as the message, and gives "partial"
 * succeed  fails before attempt N, and gives the attempt
 * worker   gives its worker's index
 * fill     gives N bytes
 * square   takes a moment, and gives N * N
 * die      kills its process
 * hang     never returns, and never looks for a stop request
 * pid      gives its process's id */
extern const precedo_handler test_handlers[];

extern struct gate gates[3];
extern struct counter lingering; /* Runs of linger that began, and below, that were stopped. */
extern struct counter stopped;

#endif
