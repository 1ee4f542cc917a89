/* Which request goes where. */
#ifndef SIMSERVER_ROUTES_H
#define SIMSERVER_ROUTES_H

#include "exchange.h"

/* libevent's callback for every request; `owner` is the server. */
void routes_dispatch(struct evhttp_request *request, void *owner);

/* job_routes.c. Those for one job find its id in the exchange's order. */
exchange_step post_job, get_job, patch_job, delete_job, post_simulate;

/* weather_routes.c */
exchange_step post_weather, get_weather;

/* report_routes.c */
exchange_step get_metrics, get_trace, get_failures;

#endif
