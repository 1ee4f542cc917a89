/* Judges a line against its row's target. */
#ifndef BENCH_VERDICT_H
#define BENCH_VERDICT_H

#include "results.h"
#include "support.h"

typedef enum standing {
    UNJUDGED, /* no target, or a figure that it needs is missing */
    MET,
    MISSED,
} standing;

typedef struct verdict {
    const cell *subject;      /* NULL unless measured */
    const cell *fastest_peer; /* the same */
    double speedup;           /* the peer's median over the subject's; 0 without both */
    standing standing;
    text target;
    text finding;
} verdict;

verdict judge(const results *all, const line *judged);

#endif
