/* Everything in this folder. None of it needs Criterion. */
#ifndef PRECEDO_TEST_SUPPORT_H
#define PRECEDO_TEST_SUPPORT_H

#include "support/caller.h"
#include "support/gate.h"
#include "support/jobs.h"
#include "support/probes.h"
#include "support/random.h"
#include "support/require.h"
#include "support/trail.h"

/* With __typeof__, clang-tidy accepts an array of pointers too. */
#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))

#endif
