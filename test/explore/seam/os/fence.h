/* The light fence and the heavy one are both the machine's. */
#ifndef PRECEDO_TEST_SEAM_FENCE_H
#define PRECEDO_TEST_SEAM_FENCE_H

#include "lib/os/fence.h"
#include "machine.h"

#define fence_light() machine_fence(ASYMMETRIC_FENCE)

#endif
