#include "loop.h"

void loop_start(unsigned threads) {
    (void)threads;
}

void loop_run(size_t count, loop_body body) {
    for (size_t i = 0; i < count; i++) body.plain(body.context, i);
}
