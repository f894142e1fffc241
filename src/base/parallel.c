#include "base/parallel.h"
#include "base/cgroup.h"
#include "base/stack.h"
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Job *job;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int workers;
    atomic_bool stopped;
} Queue;

static void *work(void *shared) {
    Queue *queue = shared;
    int worker = queue->workers++;
    while (!queue->stopped) {
        size_t index = queue->next++;
        if (index >= queue->count) break;
        if (!queue->job(queue->context, index, worker)) queue->stopped = true;
    }
    return NULL;
}

static void work_along(void *queue) { work(queue); }

size_t parallel_for(int threads, size_t count, Job *job, void *context) {
    Queue queue = {.job = job, .context = context, .count = count};
    size_t wanted = (size_t)threads < count ? (size_t)threads : count, started = 0;
    /* Workers pull their jobs, so a thread that cannot be had costs time and nothing else. */
    pthread_t *helpers = wanted > 1 ? calloc(wanted - 1, sizeof *helpers) : NULL;
    while (helpers && started < wanted - 1 && !thread_start(&helpers[started], work, &queue))
        started++;
    with_ample_stack(work_along, &queue);
    for (size_t i = 0; i < started; i++) pthread_join(helpers[i], NULL);
    free(helpers);
    return queue.next < count ? queue.next : count;
}

static int allowed_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int)online : 1;
}

/* Threads beyond a quota would use it up early in each period, and then all stand still. */
int usable_cores(void) {
    double quota = cgroup_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return (int)fmin(allowed_cores(), ceil(quota));
}
