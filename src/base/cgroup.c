/* The files are described in cgroups(7), and in the kernel's cgroup-v2.rst and sched-bwc.rst. */
#include "base/cgroup.h"
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 64 };

/* Empty if there is no such file. */
static char *read_line(const char *folder, const char *name, char line[LINE_SIZE]) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file || !fgets(line, LINE_SIZE, file)) line[0] = '\0';
    if (file) fclose(file);
    return line;
}

/* So many microseconds in each period. A group without a limit has "max" or -1. */
static double quota_of_group(const char *folder, bool is_v2) {
    char line[LINE_SIZE], *rest = NULL;
    long quota = strtol(read_line(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", line), &rest, 10);
    long period = strtol(is_v2 ? rest : read_line(folder, "cpu.cfs_period_us", line), NULL, 10);
    return quota > 0 && period > 0 ? (double)quota / (double)period : HUGE_VAL;
}

/* A container may have its own group mounted as the top, and still be told the whole path. The
 * folders on that path are then missing, and the walk up finds the limit at its end. */
static double least_quota(const char *mounts, const char *group, bool is_v2) {
    char folder[PATH_MAX];
    int top = snprintf(folder, sizeof folder, "%s%s", mounts, is_v2 ? "" : "/cpu");
    if (top >= PATH_MAX) return HUGE_VAL;
    snprintf(folder + top, sizeof folder - (size_t)top, "%s/", group);
    double least = HUGE_VAL;
    for (char *slash; (slash = strrchr(folder + top, '/'));) {
        *slash = '\0';
        least = fmin(least, quota_of_group(folder, is_v2));
    }
    return least;
}

static bool has_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0) return true;
    return false;
}

/* Each line is "number:controllers:group". Version 2 names no controllers. */
double cgroup_cpu_quota(const char *membership, const char *mounts) {
    FILE *file = fopen(membership, "re");
    if (!file) return HUGE_VAL;
    double least = HUGE_VAL;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group) continue;
        bool is_v2 = !*controllers;
        if (is_v2 || has_cpu(controllers)) least = fmin(least, least_quota(mounts, group, is_v2));
    }
    fclose(file);
    return least;
}
