/* Precedo's side of the timers and dependencies. java/Compose.java mirrors these. */
#ifndef BENCH_COMPOSE_WORKLOADS_H
#define BENCH_COMPOSE_WORKLOADS_H

void schedule_and_cancel(void);
void lateness(void);
void chain(void);
void fan_in(void);

#endif
