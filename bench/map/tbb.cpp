// parallel_for over a blocked_range with the default partitioner, which leaves a bare loop around the body.
#include "loop.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

void loop_start(unsigned threads) {
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
}

void loop_run(size_t count, loop_body body) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count), [body](const tbb::blocked_range<size_t> &range) {
        const loop_body local = body;
        for (size_t i = range.begin(), end = range.end(); i != end; i++) local.plain(local.context, i);
    });
}
