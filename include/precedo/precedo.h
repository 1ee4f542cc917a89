/** @file
 * Precedo runs jobs by priority. This header is the whole in-process API, for C11 and C++17.
 *
 * A call takes its object, then its inputs, then its outputs; `out` receives a new handle, or NULL on
 * failure. A callback gets its `context` or `arg` first, and only borrows any future that it is given.
 */
#ifndef PRECEDO_PRECEDO_H
#define PRECEDO_PRECEDO_H

#include <precedo/base.h>
#include <precedo/completions.h>
#include <precedo/compose.h>
#include <precedo/current.h>
#include <precedo/executor.h>
#include <precedo/failures.h>
#include <precedo/future.h>
#include <precedo/group.h>
#include <precedo/handler.h>
#include <precedo/job.h>
#include <precedo/map.h>
#include <precedo/process.h>
#include <precedo/promise.h>
#include <precedo/stats.h>
#include <precedo/timing.h>

#endif
