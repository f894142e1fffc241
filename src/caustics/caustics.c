#include "caustics/caustics.h"
#include "base/clock.h"
#include "caustics/glints.h"
#include "caustics/maps.h"
#include "device/sobol.h"
#include "math/floats.h"
#include "math/sequence.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_FINE_CELLS = 1 << 23, MOST_COARSE_CELLS = 1 << 20, MOST_FOG_CELLS = 1 << 22 };

/* The side of a fine cell after a full round, in pixels. */
#define FINE_CELL 0.5

/* The same in fog, where a pixel adds up many cells; and its optical depth. */
#define FOG_CELL 1.5
#define FOG_CELL_DEPTH 0.15

/* For fog that has as many photons as a surface would; see open_tracks. */
#define TRACK_RATE 10

/* Below this, photons cost more than they save. See PhotonPlan. */
#define FEWEST_SPECKS 1.0

/* So that a tiny picture has enough photons too. */
#define SPARE_PIXELS 1024

static double pixels_of(const Stage *stage) { return (double)stage->width * stage->height; }

static bool open_maps(Caustics *caustics, RtError *error) {
    const Stage *stage = &caustics->stage;
    PhotonMap *maps = caustics->flat.maps;
    for (size_t i = 0; i < PHOTON_MAPS; i++) maps[i].used = &caustics->used[i];
    return map_open(&maps[FINE_MAP], 128 * (pixels_of(stage) + SPARE_PIXELS), MOST_FINE_CELLS,
                    error) &&
           map_open(&maps[COARSE_MAP], HUGE_VAL, MOST_COARSE_CELLS, error) &&
           (!stage->world->fog || map_open(&maps[FOG_MAP], HUGE_VAL, MOST_FOG_CELLS, error));
}

bool caustics_open(Caustics *caustics, const RtFrame *frame, const Device *device,
                   const FlatWorld *world, FlatView *view, RtError *error) {
    caustics->stage = (Stage){device, world, view, (uint32_t)frame->width, (uint32_t)frame->height};
    caustics->samples_before = -1;
    PhotonPlan *plan = &caustics->plan;
    double paths = planned_paths(frame);
    if (frame->caustics && !(pilot_plan(plan, &caustics->stage, paths, error) &&
                             glints_find(&caustics->glints, &caustics->stage, plan, paths, error)))
        return false;
    if (plan->specks < FEWEST_SPECKS) sources_free(&plan->sources);
    if (plan->sources.count == 0) return true;
    caustics->flat = plan->flat;
    caustics->flat.quantum = (float)fmax(plan->irradiance * 0x1p-30, 1e-30);
    view->caustics = &caustics->flat;
    return open_maps(caustics, error);
}

void caustics_close(Caustics *caustics) {
    sources_free(&caustics->plan.sources);
    free(caustics->glints.items);
    for (size_t i = 0; i < PHOTON_MAPS; i++) map_close(&caustics->flat.maps[i]);
    memset(caustics, 0, sizeof *caustics);
}

/* One unit ahead of the camera. */
static double pixel_width(const FlatCamera *camera) {
    return (double)camera->step[0] * (camera->projection == PROJECT_PANORAMA ? 2 * M_PI : 1);
}

/* Its cells are about so many `pixels` wide, as the camera sees them. */
static CellGrid fine_grid(const Caustics *caustics, double pixels, uint32_t seed) {
    const FlatCamera *camera = &caustics->stage.view->camera;
    Subject subject = caustics->plan.subject;
    double width = pixels * pixel_width(camera);
    if (camera->projection == PROJECT_PARALLEL)
        return grid_about(subject.center, 16 * subject.radius,
                          16 * subject.radius / fmax(width, 0x1p-10 * subject.radius), seed);
    /* A level's cells span 0.6 / cells of a radian on the mean. Its edges move from round to round.
     */
    return grid_about(read_floats(camera->position), exp2(random_for(seed, 6) - 8) * subject.radius,
                      0.6 / width, seed);
}

/* Fog that is lit all through would have more cells than its map can hold. Then they start at a
 * quarter of that, and shrink more slowly. */
static CellGrid fog_grid(const Caustics *caustics, double fineness, uint32_t seed) {
    enum { FEWEST_CELLS = 24 };
    const PhotonPlan *plan = &caustics->plan;
    const FlatCamera *camera = &caustics->stage.view->camera;
    Subject subject = plan->subject;
    double pixel = pixel_width(camera);
    if (camera->projection != PROJECT_PARALLEL)
        pixel *= subject.radius + rt_length(rt_sub(subject.center, read_floats(camera->position)));
    double wanted = fmax(subject.radius / (FOG_CELL * pixel), FEWEST_CELLS) * fineness,
           to_fit = cbrt(0.25 * MOST_FOG_CELLS * fineness /
                         (fmax(plan->fog.lit_volume, 1e-3) * caustics->flat.moments));
    return grid_about(subject.center, subject.radius,
                      COARSE_FOG_CELL * ceil(fmin(wanted, to_fit) / COARSE_FOG_CELL), seed);
}

/* A small caustic gets photons by its `share` of the light, and a larger one by the root of that,
 * since the paths need their share of the time. */
static double photons_for(double share) { return fmin(3 * share, sqrt(share)); }

/* Thin fog needs fewer, since each leaves many samples and few paths stop to look at them. */
static double photons_per_path(const PhotonPlan *plan) {
    return fmax(photons_for(fmax(plan->share - plan->fog.share, 0)),
                photons_for(plan->fog.share) * (0.2 + 0.8 * pow(plan->fog.collisions, 2)));
}

/* Pixels that have stopped need no photons, but the others need them as dense as before. A
 * region or a tile gets those of the whole frame, and so the same light. */
static double photons_per_sample(const Caustics *caustics, const Film *film) {
    const PhotonPlan *plan = &caustics->plan;
    double all = pixels_of(&caustics->stage),
           active = all * (double)film_round_pixels(film) / (double)image_area(film->image),
           pixels = sqrt(all * active);
    return (pixels + SPARE_PIXELS) * photons_per_path(plan) / sqrt(fmax(plan->efficiency, 0.25));
}

/* In dense fog each collision may take a cell. */
static void begin_in_fog(Caustics *caustics, double fineness) {
    const PhotonPlan *plan = &caustics->plan;
    double effort = photons_for(plan->fog.share) / photons_per_path(plan),
           collisions = fmax(caustics->photons * plan->fog.collisions, 1);
    caustics->flat.fog = (FogPhotons){(float)(TRACK_RATE * fmax(effort, 1.0 / 16)),
                                      (float)(FOG_CELL_DEPTH / fineness),
                                      (float)fmin(0.4 * MOST_FOG_CELLS / collisions, 1)};
    caustics->flat.maps[FOG_MAP].grid = fog_grid(caustics, fineness, seed_for(caustics->seed, 8));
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
    if (caustics->stage.world->fog) begin_in_fog(caustics, fineness);
    sobol_fill(&caustics->tables, seed, 0, MAX_ROUND_SAMPLES);
}

static void start_shooting(Caustics *caustics) {
    for (size_t i = 0; i < PHOTON_MAPS; i++)
        map_clear(&caustics->flat.maps[i], caustics->stage.device->threads);
    caustics->batches = sources_share(&caustics->plan.sources, caustics->photons);
    caustics->batches_done = 0;
}

static bool any_overfull(const FlatCaustics *flat) {
    for (size_t i = 0; i < PHOTON_MAPS; i++)
        if (is_overfull(&flat->maps[i])) return true;
    return false;
}

/* A larger table holds the same cells. Only one that cannot grow costs photons, and whether it
 * comes to that does not depend on the threads. Which is full first does, so all have one cure. */
static void make_room(Caustics *caustics) {
    bool has_dropped = false;
    for (PhotonMap *map = caustics->flat.maps; map < caustics->flat.maps + PHOTON_MAPS; map++) {
        has_dropped |= is_crammed(map);
        if (is_overfull(map)) map_grow(map);
    }
    bool is_stuck = any_overfull(&caustics->flat);
    if (is_stuck) {
        float *cells = &caustics->flat.maps[FOG_MAP].grid.cells;
        *cells = COARSE_FOG_CELL * ceilf(0.8F * *cells / COARSE_FOG_CELL);
        caustics->photons /= 2;
    }
    if (is_stuck || has_dropped) start_shooting(caustics);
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
        make_room(caustics);
        if (clock_seconds() >= deadline) break;
    }
    return caustics->batches_done == caustics->batches;
}
