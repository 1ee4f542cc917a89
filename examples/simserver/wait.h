/* Holding a request while its job runs. */
#ifndef SIMSERVER_WAIT_H
#define SIMSERVER_WAIT_H

#include "exchange.h"

/* Takes the next step as soon as the exchange's job has ended, the time is up, the client has hung up or the
 * server aborts. The step can tell the first from the others by the future. `limit_ms` may be INFINITY. */
void wait_for_job(exchange *held, double limit_ms, exchange_step *next);

#endif
