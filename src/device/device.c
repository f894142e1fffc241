#include "device/device.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "device/sobol.h"
#include <math.h>
#include <stdatomic.h>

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

void device_close(Device *device) {
    free_pages(device->workspaces, (size_t)device->threads * device->workspace_size);
}

/* Lanes past the end of a queue are computed and thrown away, but must not be undefined. */
bool device_prepare(Device *device, const FlatWorld *world, RtError *error) {
    size_t size = device->kernel->workspace_size(world);
    if (size <= device->workspace_size) return true;
    char *workspaces = allocate_pages((size_t)device->threads * size, error);
    if (!workspaces) return false;
    device_close(device);
    device->workspaces = workspaces;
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

static void *workspace_of(const Device *device, int worker) {
    return device->workspaces + (size_t)worker * device->workspace_size;
}

typedef struct {
    const Device *device;
    KernelJob *job;
    void *context;
} Run;

static bool run_one(void *context, size_t index, int worker) {
    const Run *run = context;
    unsigned mode = flush_denormals();
    bool goes_on = run->job(run->context, index, workspace_of(run->device, worker));
    restore_float_mode(mode);
    return goes_on;
}

size_t device_run(const Device *device, size_t count, KernelJob *job, void *context) {
    return parallel_for(device->threads, count, run_one, &(Run){device, job, context});
}

/* As the sum of a pixel's samples, but from many more paths. */
static Float4 trace_glint(Slice *slice, uint32_t pixel, uint32_t samples, void *workspace) {
    Batch batch = {slice->tables, samples, FILM_REPEATS, .has_repeats = true};
    Float4 sums[FILM_REPEATS], sum = {0};
    for (size_t i = 0; i < FILM_REPEATS; i++) batch.pixels[i] = pixel;
    slice->rays +=
        slice->device->kernel->trace_batch(slice->world, slice->view, &batch, workspace, sums);
    for (size_t i = 0; i < FILM_REPEATS; i++) sum += sums[i];
    return sum / FILM_REPEATS;
}

static bool trace_one(void *context, size_t number, void *workspace) {
    Slice *slice = context;
    const Kernel *kernel = slice->device->kernel;
    Batch batch = {.tables = slice->tables};
    film_batch(slice->film, number, &batch);
    Float4 sums[MAX_BATCH_PATHS];
    if (slice->view->pass == PASS_LIGHT)
        slice->rays += kernel->trace_batch(slice->world, slice->view, &batch, workspace, sums);
    else
        kernel->trace_pass(slice->world, slice->view, &batch, workspace, sums);
    for (uint32_t i = 0; i < batch.pixel_count; i++)
        if (film_has_glint(slice->film, batch.pixels[i]))
            sums[i] = trace_glint(slice, batch.pixels[i], batch.samples, workspace);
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
    film_advance(film, device_run(device, film_batches_left(film), trace_one, &slice),
                 device->threads);
    counts->paths += slice.paths;
    counts->rays += slice.rays;
}

typedef struct {
    const Device *device;
    const FlatWorld *world;
    uint32_t points, lights; /* on each light, and in each job */
} LightSurvey;

enum { MOST_POINTS = 512, ALL_POINTS = 1 << 15 };

/* A bright light among many dim ones gets points by its share of the power. */
static uint32_t points_by_power(const FlatLights *all, uint32_t light) {
    if (all->count == 1) return 0;
    float share = all->nodes[all->lights[light].node].power / all->nodes[0].power;
    return (uint32_t)fminf(MOST_POINTS, share * ALL_POINTS);
}

static bool survey_some(void *context, size_t job, void *workspace) {
    const LightSurvey *survey = context;
    const FlatWorld *world = survey->world;
    const Kernel *kernel = survey->device->kernel;
    uint32_t first = (uint32_t)job * survey->lights, left = world->lights.shape_count - first,
             count = left < survey->lights ? left : survey->lights;
    kernel->survey_lights(world, workspace, first, count, survey->points);
    for (uint32_t light = first; light < first + count; light++) {
        uint32_t points = points_by_power(&world->lights, light);
        if (points > 4 * survey->points) kernel->survey_lights(world, workspace, light, 1, points);
    }
    return true;
}

/* A cover that slips between the points hides so little of the light that it does not show. */
void device_survey_lights(const Device *device, FlatWorld *world) {
    FlatLights *all = &world->lights;
    if (all->shape_count == 0) return;
    uint32_t points = MOST_POINTS;
    while (points > 2 && points * all->shape_count > ALL_POINTS) points /= 2;
    LightSurvey survey = {device, world, points, MAX_BATCH_PATHS / points};
    device_run(device, (all->shape_count - 1) / survey.lights + 1, survey_some, &survey);
    for (uint32_t i = 0; i < all->shape_count; i++) all->flags |= all->lights[i].flags;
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
