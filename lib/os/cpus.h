/* How many CPUs this process can keep busy. */
#ifndef PRECEDO_OS_CPUS_H
#define PRECEDO_OS_CPUS_H

/* The lesser of the affinity mask and the cgroup quota; at least 1. */
unsigned cpus_available(void);

/* How many the calling thread may run on. */
unsigned cpus_in_affinity(void);

/* The tightest CPU quota on a cgroup and its ancestors, rounded up; UINT_MAX if there is none.
 * The arguments name files in the formats of /proc/self/cgroup and /proc/self/mountinfo. */
unsigned cpus_in_quota(const char *cgroup_file, const char *mountinfo_file);

#endif
