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

INLINE void note_receivers(ViewSurvey *survey, ImportanceMap *importance, const Paths *paths,
                           const Shading *hit, Mask chosen) {
    note_sights(&survey->seen, hit->surface.point, chosen & (paths->history == HISTORY_SHARP));
    if (importance) note_importance(importance, paths, hit, chosen);
}

/* Notes the casters that these rays hit, and empties their queue. */
static void look_for_casters(const FlatWorld *world, Tracer *tracer, RayQueue *rays,
                             Sights *casters) {
    search_world(world, stream_of(tracer), rays, (Search){0});
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Rays lanes = load_rays(rays, at);
        uint32_t bits =
            lanes_with_traits(world, rays, at, bits_of(hit_surface_at(rays, at)), TRAIT_CASTER);
        note_sights(casters, add_scaled(lanes.origin, load(&rays->distance[at]), lanes.direction),
                    mask_of_lanes(bits));
    }
    rays->count = 0;
}

/* No path bounces off a catcher, so the casters above it take rays of their own. */
static void survey_caught(const FlatWorld *world, uint32_t depth, Workspace *space,
                          ViewSurvey *survey, ImportanceMap *importance) {
    const RayQueue *rays = &space->caught.rays;
    RayQueue *probes = &space->caught.probes[0].rays;
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        const Shading *hit = shading_at(world, rays, at, registers_of(&space->tracer), hits);
        Paths paths = caught_paths(world, space, at);
        note_receivers(survey, importance, &paths, hit, lanes_in_use(at, rays->count));
        Vecs up = lambertian_sample(hit->surface.normal,
                                    sample_2d(sampler_of(&paths), depth, DIM_CATCHER_SKY));
        store_rays(world, probes, at, (Rays){point_before(&hit->surface), up}, paths.time,
                   ALL_LANES);
    }
    probes->count = rays->count;
    look_for_casters(world, &space->tracer, probes, &survey->casters);
}

/* As advance_paths. */
static void advance_survey(const FlatWorld *world, uint32_t depth, Workspace *space,
                           ViewSurvey *survey, ImportanceMap *importance) {
    find_surfaces(world, 0, STOP_BY_CHANCE, 0, depth, space);
    if (world->fog) stop_in_fog(world, depth, space);
    Catching catching = {.rule = STOP_BY_CHANCE, .depth = depth};
    while (has_catchers(world) && find_caught(world, &catching, space)) {
        survey_caught(world, depth, space, survey, importance);
        pass_caught(world, NULL, &catching, space);
    }
    if (has_absorption(world)) absorb_along_rays(&space->paths);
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
        note_receivers(survey, importance, &paths, hit, receives);
        BsdfSample sample = bounce(world, &scatterer, splat(0), depth, false, &paths);
        paths.history = history_after(paths.history, &scatterer.bsdf, &sample, receives);
        live &= ~material_only_emits(&hit->materials);
        note_sights(&survey->casters, hit->surface.point,
                    live & is_cast(&scatterer.bsdf, &sample) & ~sample.is_straight);
        /* However dark what is seen may be, its casters must be found. */
        if (depth > 0) live = play_roulette(&paths, &hit->materials, live, depth, false);
        kept = store_paths(world, queue, kept, &paths, bits_of(live));
    }
    queue->rays.count = kept;
}

static void survey_sky(const FlatSky *sky, SkyDraw draws[SKY_DRAWS]) {
    for (uint32_t at = 0; at < SKY_DRAWS; at += LANES) {
        SkySample drawn = sky_lattice(sky, at, SKY_DRAWS, splat_word(1U << 31));
        for (uint32_t lane = 0; lane < LANES; lane++) {
            draws[at + lane] = (SkyDraw){.number = at + lane, .pdf = drawn.pdf[lane]};
            write_floats(draws[at + lane].direction, lane_of(drawn.direction, lane));
        }
    }
}

/* `importance` may be NULL. */
static void survey_view(const FlatWorld *world, const FlatView *view, const Batch *batch,
                        void *workspace, ViewSurvey *survey, ImportanceMap *importance) {
    Workspace *space = workspace;
    survey->seen.count = survey->casters.count = 0;
    if (view->sky.table.has_suns) survey_sky(&view->sky, survey->sky);
    start_paths(world, view, batch, true, space);
    for (uint32_t depth = 0; depth < SURVEYED_DEPTH && space->paths.rays.count > 0; depth++) {
        advance_survey(world, depth, space, survey, importance);
        survey_hits(world, depth, space, survey, importance);
    }
}
