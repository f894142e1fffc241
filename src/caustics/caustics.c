#include "caustics/caustics.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "device/sobol.h"
#include "math/floats.h"
#include "math/sequence.h"
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CAPACITY = 1 << 15,
    MOST_FINE_CELLS = 1 << 23,
    MOST_COARSE_CELLS = 1 << 20,
    CELLS_TO_CLEAR = 1 << 13
};

/* The side of a fine cell after a full round, in pixels. */
#define FINE_CELL 0.5

/* A guess for a frame with a time limit. It must not depend on the machine. */
#define PATHS_A_SECOND 2e6

/* So that a tiny picture has enough photons too. */
#define SPARE_PIXELS 1024

static double pixels_of(const Stage *stage) { return (double)stage->width * stage->height; }

static bool open_map(Caustics *caustics, size_t number, double cells, uint32_t most,
                     RtError *error) {
    uint32_t room = LEAST_CAPACITY;
    while (room < most && room < cells) room *= 2;
    PhotonMap *map = &caustics->flat.maps[number];
    caustics->room[number] = room;
    *map = (PhotonMap){.capacity = LEAST_CAPACITY, .used = &caustics->used[number]};
    return (map->cells = allocate_aligned(room, sizeof *map->cells, error)) &&
           (map->filter = allocate_aligned(room, FILTER_BITS / 8, error));
}

bool caustics_open(Caustics *caustics, const RtFrame *frame, const Device *device,
                   const FlatWorld *world, FlatView *view, RtError *error) {
    caustics->stage = (Stage){device, world, view, (uint32_t)frame->width, (uint32_t)frame->height};
    caustics->samples_before = -1;
    PhotonPlan *plan = &caustics->plan;
    double paths = fmin(pixels_of(&caustics->stage) * frame->samples,
                        frame->time > 0 ? frame->time * PATHS_A_SECOND : HUGE_VAL);
    if (frame->caustics && !pilot_plan(plan, &caustics->stage, paths, error)) return false;
    if (plan->sources.count == 0) return true;
    caustics->flat = plan->flat;
    caustics->flat.quantum = (float)fmax(plan->irradiance * 0x1p-30, 1e-30);
    view->caustics = &caustics->flat;
    return open_map(caustics, FINE_MAP, 128 * (pixels_of(&caustics->stage) + 1024), MOST_FINE_CELLS,
                    error) &&
           open_map(caustics, COARSE_MAP, HUGE_VAL, MOST_COARSE_CELLS, error);
}

void caustics_close(Caustics *caustics) {
    sources_free(&caustics->plan.sources);
    for (size_t i = 0; i < PHOTON_MAPS; i++) {
        free(caustics->flat.maps[i].cells);
        free(caustics->flat.maps[i].filter);
    }
    memset(caustics, 0, sizeof *caustics);
}

/* Its cells are about so many `pixels` wide, as the camera sees them. */
static CellGrid fine_grid(const Caustics *caustics, double pixels, uint32_t seed) {
    const FlatCamera *camera = &caustics->stage.view->camera;
    Subject subject = caustics->plan.subject;
    double width = pixels * (double)camera->step[0];
    if (camera->projection == PROJECT_PARALLEL)
        return grid_about(subject.center, 16 * subject.radius,
                          16 * subject.radius / fmax(width, 0x1p-10 * subject.radius), seed);
    if (camera->projection == PROJECT_PANORAMA) width *= 2 * M_PI;
    /* A level's cells span 0.6 / cells of a radian on the mean. Its edges move from round to round.
     */
    return grid_about(read_floats(camera->position), exp2(random_for(seed, 6) - 8) * subject.radius,
                      0.6 / width, seed);
}

/* A small caustic gets photons by its size, and a larger one by the root of that, since the paths
 * need their share of the time. Pixels that have stopped need no photons, but the others need them
 * as dense as before. */
static double photons_per_sample(const Caustics *caustics, const Film *film) {
    const PhotonPlan *plan = &caustics->plan;
    double pixels = sqrt(pixels_of(&caustics->stage) * (double)film_round_pixels(film));
    return (pixels + SPARE_PIXELS) * fmin(3 * plan->share, sqrt(plan->share)) /
           sqrt(fmax(plan->efficiency, 0.25));
}

/* The width of a cell falls as the sixth root of the samples, at which blur and noise fall alike.
 */
static void begin_round(Caustics *caustics, const Film *film) {
    const PhotonPlan *plan = &caustics->plan;
    FlatCaustics *flat = &caustics->flat;
    double samples = film_round_samples(film), pixels = pixels_of(&caustics->stage),
           fineness = pow((film->samples_done + samples) / MAX_ROUND_SAMPLES, 1.0 / 6),
           width_to_fit = sqrt(8 * pixels * plan->coverage / MOST_FINE_CELLS);
    uint32_t seed = caustics->seed =
        seed_for(caustics->stage.view->seed, (uint32_t)film->samples_done + 1);
    caustics->samples_before = film->samples_done;
    caustics->photons = samples * photons_per_sample(caustics, film);
    flat->moments = caustics->stage.world->moves ? (uint32_t)ceil(2 * fineness) : 1;
    flat->maps[FINE_MAP].grid = fine_grid(caustics, fmax(FINE_CELL, width_to_fit) / fineness, seed);
    flat->maps[COARSE_MAP].grid = grid_about(plan->subject.center, plan->subject.radius,
                                             plan->coarse_cells * fineness, seed_for(seed, 7));
    sobol_fill(&caustics->tables, seed, 0, MAX_ROUND_SAMPLES);
}

static bool clear_some(void *context, size_t job, int worker) {
    const PhotonMap *map = context;
    (void)worker;
    memset(map->cells + job * CELLS_TO_CLEAR, 0, CELLS_TO_CLEAR * sizeof *map->cells);
    memset((char *)map->filter + job * CELLS_TO_CLEAR * FILTER_BITS / 8, 0,
           CELLS_TO_CLEAR * FILTER_BITS / 8);
    return true;
}

static void start_shooting(Caustics *caustics) {
    for (PhotonMap *map = caustics->flat.maps; map < caustics->flat.maps + PHOTON_MAPS; map++) {
        parallel_for(caustics->stage.device->threads, map->capacity / CELLS_TO_CLEAR, clear_some,
                     map);
        *map->used = 0;
    }
    caustics->batches = sources_share(&caustics->plan.sources, caustics->photons);
    caustics->batches_done = 0;
}

static bool any_overfull(const FlatCaustics *flat) {
    return is_overfull(&flat->maps[FINE_MAP]) || is_overfull(&flat->maps[COARSE_MAP]);
}

/* A larger table holds the same cells. Only one that cannot grow costs photons, and whether it
 * comes to that does not depend on the threads. */
static void make_room(Caustics *caustics) {
    bool has_grown = false;
    for (size_t i = 0; i < PHOTON_MAPS; i++) {
        PhotonMap *map = &caustics->flat.maps[i];
        if (!is_overfull(map) || map->capacity == caustics->room[i]) continue;
        map->capacity *= 2;
        has_grown = true;
    }
    if (!has_grown) caustics->photons /= 2;
}

typedef struct {
    const Caustics *caustics;
    double deadline;
    _Atomic uint64_t rays;
} Volley;

static bool shoot_some(void *context, size_t job, void *workspace) {
    Volley *volley = context;
    const Caustics *caustics = volley->caustics;
    const Stage *stage = &caustics->stage;
    PhotonBatch batch = {.tables = &caustics->tables, .caustics = &caustics->flat};
    sources_batch(&caustics->plan.sources, caustics->batches_done + job, caustics->seed, &batch);
    volley->rays +=
        stage->device->kernel->shoot_photons(stage->world, stage->view, &batch, workspace);
    return clock_seconds() < volley->deadline && !any_overfull(&caustics->flat);
}

bool caustics_shoot(Caustics *caustics, const Film *film, double deadline, RtCounts *counts) {
    if (caustics->plan.sources.count == 0) return true;
    if (caustics->samples_before != film->samples_done) {
        begin_round(caustics, film);
        start_shooting(caustics);
    }
    while (caustics->batches_done < caustics->batches) {
        Volley volley = {.caustics = caustics, .deadline = deadline};
        caustics->batches_done +=
            device_run(caustics->stage.device, caustics->batches - caustics->batches_done,
                       shoot_some, &volley);
        counts->rays += volley.rays;
        if (any_overfull(&caustics->flat)) {
            make_room(caustics);
            start_shooting(caustics);
        }
        if (clock_seconds() >= deadline) break;
    }
    return caustics->batches_done == caustics->batches;
}
