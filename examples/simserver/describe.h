/* Jobs as clients see them. Each call gives NULL if memory ran out. */
#ifndef SIMSERVER_DESCRIBE_H
#define SIMSERVER_DESCRIBE_H

#include <jansson.h>
#include <precedo/precedo.h>

/* `position` is NULL unless the job was queued when last asked. */
json_t *describe_job(uint64_t id, precedo_future *future, const size_t *position);

json_t *describe_failure(const precedo_failure *failure);

#endif
