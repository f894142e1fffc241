/* Runs a kernel on the CPU's cores. */
#pragma once

#include "device/film.h"
#include "device/kernel.h"
#include "rtlua/render.h"

typedef struct {
    const Kernel *kernel;
    int threads;
    char *workspaces; /* one for each thread, end to end */
    size_t workspace_size;
} Device;

bool device_open(Device *device, int threads, RtError *error);
void device_close(Device *device);

/* Makes the threads' workspaces large enough for `world`. */
bool device_prepare(Device *device, const FlatWorld *world, RtError *error);

/* A Job, as in base/parallel.h, that calls the kernel. */
typedef bool KernelJob(void *context, size_t index, void *workspace);

/* As parallel_for. */
size_t device_run(const Device *device, size_t count, KernelJob *job, void *context);

/* Goes on with an unfinished film for at least one batch, and until the round ends or
 * clock_seconds() passes `deadline`. Adds what it traced to `counts`. */
void device_trace(const Device *device, const FlatWorld *world, const FlatView *view, Film *film,
                  double deadline, RtCounts *counts);

/* Flags the lights that a coincident surface covers. The device must be prepared for the world. */
void device_survey_lights(const Device *device, FlatWorld *world);

/* Traces one ray, on the caller's thread. */
void device_cast(const Device *device, const FlatWorld *world, Cast *cast);

/* Works out a sky's formula at each probe, on the caller's thread and in that worker's space. */
void device_probe_sky(const Device *device, int worker, const struct FlatTape *tape,
                      SkyProbe *probes, uint32_t count);
