/* The share of the processors that a container or a service manager gives to this process. */
#pragma once

/* The least CPU quota of its control groups and those above them, in cores, or infinity.
 * `membership` is /proc/self/cgroup and `mounts` is /sys/fs/cgroup, except in tests. */
double cgroup_cpu_quota(const char *membership, const char *mounts);
