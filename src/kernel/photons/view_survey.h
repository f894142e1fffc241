/* Follows paths from the camera, to learn where photons are wanted and what may bend them there. */
#pragma once

#include "kernel/integrator.h"

/* Farther along, a path says little about the picture. */
enum { SURVEYED_DEPTH = 12 };

INLINE void note_sights(Sights *sights, Vecs point, Mask chosen) {
    for (uint32_t bits = bits_of(chosen); bits && sights->count < MAX_SIGHTS;
         bits &= bits - 1, sights->count++)
        for (size_t axis = 0; axis < 3; axis++)
            sights->points[sights->count][axis] = component(point, axis)[__builtin_ctz(bits)];
}

INLINE void note_importance(ImportanceMap *map, const Paths *paths, const Shading *hit,
                            Mask chosen) {
    Mask in_fog = hit->materials.kind == MATERIAL_FOG;
    Words cell = importance_cells(map, hit->surface.point, in_fog).hash % IMPORTANCE_CELLS;
    Words look = to_words(FULL_LOOK * minimum(largest(paths->throughput), splat(1)));
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        size_t of_map = paths->history[lane] == HISTORY_SHARP ? FINE_MAP : COARSE_MAP;
        atomic_fetch_add_explicit(&map->cells[cell[lane]].looks[of_map], look[lane], RELAXED);
    }
}

static void survey_hits(const FlatWorld *world, uint32_t depth, Workspace *space,
                        ViewSurvey *survey, ImportanceMap *importance) {
    PathQueue *queue = &space->paths;
    uint32_t count = queue->rays.count, kept = 0;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < count; at += LANES) {
        Mask live = hit_something_at(&queue->rays, at);
        const Shading *hit =
            shading_at(world, &queue->rays, at, registers_of(&space->tracer), hits);
        Paths paths = load_paths(world, queue, at);
        Scatterer scatterer;
        open_scatterer(&scatterer, world, space, at, &paths, hit, live);
        Mask receives = live & is_receiver(&scatterer.bsdf);
        note_sights(&survey->seen, hit->surface.point, receives & (paths.history == HISTORY_SHARP));
        if (importance) note_importance(importance, &paths, hit, receives);
        BsdfSample sample = bounce(world, &scatterer, splat(0), depth, false, &paths);
        paths.history = history_after(paths.history, &scatterer.bsdf, &sample, receives);
        live &= ~material_only_emits(&hit->materials);
        note_sights(&survey->casters, hit->surface.point,
                    live & is_cast(&scatterer.bsdf, &sample) & ~sample.is_straight);
        live = play_roulette(&paths, &hit->materials, live, depth, false);
        kept = store_paths(world, queue, kept, &paths, bits_of(live));
    }
    queue->rays.count = kept;
}

static void find_sky_sun(const FlatSky *sky, ViewSurvey *survey) {
    enum { DRAWS = 64 };
    survey->sky_radiance = 0;
    for (uint32_t at = 0; sky->pixels && sky->table.rows && at < DRAWS; at += LANES) {
        Words number = lane_numbers() + at;
        SkySample drawn = sample_sky(
            sky, (Square){(to_floats(number) + 0.5F) / DRAWS, uniform_of(number * 0x9E3779B9U)});
        Floats radiance = sum_of(sky_pixels(sky, drawn.cells));
        for (uint32_t lane = 0; lane < LANES; lane++) {
            if (!(radiance[lane] > survey->sky_radiance)) continue;
            survey->sky_radiance = radiance[lane];
            write_floats(survey->sky_sun, lane_of(drawn.direction, lane));
        }
    }
}

/* `importance` may be NULL. */
static void survey_view(const FlatWorld *world, const FlatView *view, const Batch *batch,
                        void *workspace, ViewSurvey *survey, ImportanceMap *importance) {
    Workspace *space = workspace;
    survey->seen.count = survey->casters.count = 0;
    find_sky_sun(&view->sky, survey);
    start_paths(world, view, batch, true, space);
    for (uint32_t depth = 0; depth < SURVEYED_DEPTH && space->paths.rays.count > 0; depth++) {
        advance_paths(world, NULL, 0, depth, space);
        survey_hits(world, depth, space, survey, importance);
    }
}
