#include "device/device.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "device/sobol.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The batches that one call of device_trace gets through. */
typedef struct {
    const Device *device;
    const FlatWorld *world;
    const FlatView *view;
    const Film *film;
    const SampleTables *tables;
    double deadline;
    _Atomic uint64_t paths, rays;
} Slice;

bool device_open(Device *device, int threads, RtError *error) {
    if (threads != 0 && !check_range("threads", threads, 1, RT_MAX_THREADS, error)) return false;
    *device =
        (Device){.kernel = kernel_choose(error), .threads = threads ? threads : usable_cores()};
    return device->kernel != NULL;
}

void device_close(Device *device) { free(device->workspaces); }

bool device_prepare(Device *device, const FlatWorld *world, RtError *error) {
    size_t size = device->kernel->workspace_size(world);
    if (size <= device->workspace_size) return true;
    size_t threads = (size_t)device->threads;
    char *workspaces = allocate_aligned(threads, size + sizeof(bool), error);
    if (!workspaces) return false;
    free(device->workspaces);
    device->workspaces = workspaces;
    device->is_cleared = memset(workspaces + threads * size, false, threads * sizeof(bool));
    device->workspace_size = size;
    return true;
}

/* Lanes that are not in use hold junk, and on some CPUs a denormal among it would slow them all. */
#ifdef __SSE__
static unsigned flush_denormals(void) {
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    return mode;
}

static void restore_float_mode(unsigned mode) { _mm_setcsr(mode); }
#else
static unsigned flush_denormals(void) { return 0; }
static void restore_float_mode(unsigned mode) { (void)mode; }
#endif

/* Lanes past the end of a queue are computed and thrown away, but must not be undefined. A space
 * is cleared at its first use, so that a thread that gets no work takes no memory. */
static void *workspace_of(const Device *device, int worker) {
    char *workspace = device->workspaces + (size_t)worker * device->workspace_size;
    if (!device->is_cleared[worker]) {
        memset(workspace, 0, device->workspace_size);
        device->is_cleared[worker] = true;
    }
    return workspace;
}

static bool trace_one(void *context, size_t number, int worker) {
    Slice *slice = context;
    const Device *device = slice->device;
    void *workspace = workspace_of(device, worker);
    Batch batch = {.tables = slice->tables};
    film_batch(slice->film, number, &batch);
    Float4 sums[MAX_BATCH_PATHS];
    unsigned mode = flush_denormals();
    if (slice->view->pass == PASS_LIGHT)
        slice->rays +=
            device->kernel->trace_batch(slice->world, slice->view, &batch, workspace, sums);
    else
        device->kernel->trace_pass(slice->world, slice->view, &batch, workspace, sums);
    restore_float_mode(mode);
    slice->paths += (uint64_t)batch.pixel_count * batch.samples;
    film_add(slice->film, &batch, sums);
    return clock_seconds() < slice->deadline;
}

void device_trace(const Device *device, const FlatWorld *world, const FlatView *view, Film *film,
                  double deadline, RtCounts *counts) {
    SampleTables tables = {0};
    Slice slice = {.device = device,
                   .world = world,
                   .view = view,
                   .film = film,
                   .tables = &tables,
                   .deadline = deadline};
    sobol_fill(&tables, view->seed, film->samples_done, film_round_samples(film));
    film_advance(film, parallel_for(device->threads, film_batches_left(film), trace_one, &slice));
    counts->paths += slice.paths;
    counts->rays += slice.rays;
}

void device_cast(const Device *device, const FlatWorld *world, Cast *cast) {
    device->kernel->cast_ray(world, workspace_of(device, 0), cast);
}

void device_probe_sky(const Device *device, int worker, const struct FlatTape *tape,
                      SkyProbe *probes, uint32_t count) {
    unsigned mode = flush_denormals();
    device->kernel->probe_sky(tape, workspace_of(device, worker), probes, count);
    restore_float_mode(mode);
}
