/* OMP_SCHEDULE chooses how the items are shared out. */
#include "loop.h"

static unsigned team;

void loop_start(unsigned threads) {
    team = threads;
}

void loop_run(size_t count, loop_body body) {
#pragma omp parallel for schedule(runtime) num_threads(team) firstprivate(body)
    for (size_t i = 0; i < count; i++) body.plain(body.context, i);
}
