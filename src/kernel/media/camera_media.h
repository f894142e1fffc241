/* The clear solids that the camera or a light is in. A probe goes up from it through everything,
 * and those are the solids that it leaves more often than it enters. Going up also finds an open
 * sheet of water.
 */
#pragma once

#include "kernel/camera.h"
#include "kernel/media/interface.h"

enum { MOST_SURFACES_ABOVE = 256 };

typedef struct {
    MediumStack left;    /* without having been entered */
    MediumStack entered; /* and not yet left */
    float height;        /* above the camera */
} Ascent;

/* A lampshade or a skylight is small for its height, and the water over a diver is not. */
INLINE bool is_no_water(const Crossing *crossing, float height) {
    return is_window(crossing) ||
           (crossing->solid.is_sheet && 16 * crossing->bulk < height * height * height);
}

INLINE void note_ascent(Ascent *ascent, const Crossing *crossings, uint32_t count) {
    if (count == 1 && is_no_water(crossings, ascent->height)) return;
    for (const Crossing *crossing = crossings; crossing < crossings + count; crossing++) {
        if (crossing->enters) continue;
        uint32_t at = find_solid(&ascent->entered, &crossing->solid);
        if (at < ascent->entered.count)
            leave_solid(&ascent->entered, at);
        else
            enter_solid(&ascent->left, crossing);
    }
    for (const Crossing *crossing = crossings; crossing < crossings + count; crossing++)
        if (crossing->enters) enter_solid(&ascent->entered, crossing);
}

/* A shape that is inside out is left first and entered afterwards, and holds no camera. */
INLINE void finish_ascent(Ascent *ascent) {
    MediumStack *around = &ascent->left;
    for (uint32_t i = 0; i < ascent->entered.count; i++) {
        uint32_t at = find_solid(around, &ascent->entered.entries[i]);
        if (at < around->count) leave_solid(around, at);
    }
    if (around->count) around->entries[around->count - 1].has_tinted = true;
}

/* Notes the surfaces that the probes have hit, and keeps those probes, behind them. */
static void ascend(const FlatWorld *world, Workspace *space, uint32_t *numbers, Ascent *ascents) {
    RayQueue *probes = &space->camera_probes;
    Shading hits[TAPE_VECTORS];
    shade_block(world, probes, 0, 0, registers_of(&space->tracer), hits);
    uint32_t kept = 0;
    for (uint32_t at = 0; at < probes->count; at += LANES) {
        const Shading *hit = &hits[at / LANES];
        uint32_t bits = bits_of(hit_something_at(probes, at));
        for (uint32_t left = bits; left; left &= left - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(left), number = numbers[at + lane];
            const FlatMaterial *material = hit->records.at[lane];
            Crossing crossings[MAX_CROSSED];
            uint32_t first = material->traits & TRAIT_MEDIUM ? 0 : 1;
            if (first == 0)
                crossings[0] =
                    own_crossing(world, probes, at, lane, hit, material->fields->medium.ior);
            const Beneath *beneath =
                joint_offset_at(probes, at + lane) > 0 ? &space->beneath[number] : NULL;
            uint32_t count = add_crossings_beneath(world, beneath,
                                                   lane_of(hit->surface.normal, lane), crossings);
            ascents[number].height += probes->distance[at + lane];
            note_ascent(&ascents[number], crossings + first, count - first);
        }
        store_rays(world, probes, kept,
                   (Rays){point_behind(&hit->surface), load3(probes->direction, at)},
                   load_time(world, probes, at), bits);
        store_packed(&numbers[kept], load_words(&numbers[at]), bits);
        kept += count_bits(bits);
    }
    probes->count = kept;
}

/* For up to a block of probes, whose origins and times are set. They lean a little, to miss edges,
 * and have the sight of the paths that wait for them. */
static void trace_ascents(const FlatWorld *world, Workspace *space, Ascent *ascents) {
    RayQueue *probes = &space->camera_probes;
    uint32_t count = probes->count, numbers[TAPE_POINTS + LANES] = {0};
    for (uint32_t at = 0; at < count; at += LANES) {
        store3(probes->direction, at, unit((Vecs){splat(0.0123F), splat(1), splat(0.0071F)}));
        store(&probes->time[at], zero_unless(lanes_in_use(at, count), load(&probes->time[at])));
        store_words(&probes->sight[at], splat_word(space->paths.rays.sight[0]));
        store_words(&numbers[at], lane_numbers() + at);
    }
    for (uint32_t i = 0; i < count; i++) {
        ascents[i].left.count = ascents[i].entered.count = 0;
        ascents[i].height = 0;
    }
    for (int surfaces = 0; surfaces < MOST_SURFACES_ABOVE && probes->count > 0; surfaces++) {
        find_hits(world, &space->tracer, probes, 0,
                  &(Query){STOP_BY_HALF, .slots = numbers, .beneath = space->beneath});
        ascend(world, space, numbers, ascents);
    }
    for (uint32_t i = 0; i < count; i++) finish_ascent(&ascents[i]);
}

INLINE void put_paths_in(const FlatWorld *world, Workspace *space, const MediumStack *stack,
                         uint32_t first, uint32_t count) {
    PathQueue *paths = &space->paths;
    Float4 absorption = absorption_in(world, stack);
    for (uint32_t at = first; stack->count > 0 && at < first + count; at++) {
        paths->media[at] = store_stack(world, &space->media, paths->slot[at], 0, stack);
        paths->ior[at] = ior_around_gloss(stack);
        for (size_t i = 0; i < 3; i++) paths->absorption[i][at] = absorption[i];
    }
}

/* Of the paths at `first`, `first + step` and so on, up to a block of them. */
static void ascend_from_paths(const FlatWorld *world, uint32_t first, uint32_t step, uint32_t count,
                              bool at_own_times, Workspace *space, Ascent *ascents) {
    const RayQueue *rays = &space->paths.rays;
    RayQueue *probes = &space->camera_probes;
    probes->count = count;
    for (uint32_t i = 0, at = first; i < count; i++, at += step) {
        for (int axis = 0; axis < 3; axis++) probes->origin[axis][i] = rays->origin[axis][at];
        probes->time[i] = at_own_times && world->moves ? rays->time[at] : 0;
    }
    trace_ascents(world, space, ascents);
}

/* With one probe for each `run` of paths. */
static void start_runs_in_media(const FlatWorld *world, uint32_t run, bool at_own_times,
                                Workspace *space) {
    uint32_t total = space->paths.rays.count / run;
    Ascent ascents[TAPE_POINTS];
    for (uint32_t first = 0; first < total; first += TAPE_POINTS) {
        uint32_t count = block_points(first, total);
        ascend_from_paths(world, first * run, run, count, at_own_times, space, ascents);
        for (uint32_t i = 0; i < count; i++)
            put_paths_in(world, space, &ascents[i].left, (first + i) * run, run);
    }
}

INLINE bool are_same_solids(const MediumStack *a, const MediumStack *b) {
    bool are_same = a->count == b->count;
    for (uint32_t i = 0; are_same && i < a->count; i++)
        are_same = a->entries[i].medium == b->entries[i].medium &&
                   a->entries[i].volume == b->entries[i].volume;
    return are_same;
}

INLINE bool all_agree(const Ascent *ascents, uint32_t count) {
    uint32_t same = 1;
    while (same < count && are_same_solids(&ascents[0].left, &ascents[same].left)) same++;
    return same == count;
}

/* A light may be partly in glass. Few are, so each photon has a probe of its own only if those of
 * a sample disagree. */
APART void start_photons_in_media(const FlatWorld *world, Workspace *space) {
    uint32_t total = space->paths.rays.count;
    if (total == 0) return;
    uint32_t count = block_points(0, total);
    Ascent ascents[TAPE_POINTS];
    ascend_from_paths(world, 0, total / count, count, true, space, ascents);
    if (all_agree(ascents, count))
        put_paths_in(world, space, &ascents[0].left, 0, total);
    else
        start_runs_in_media(world, 1, true, space);
}

/* Probes at even times along the camera's way, or at the start alone. True if they all agree. */
static bool ascend_from_camera(const FlatWorld *world, const FlatView *view, Workspace *space,
                               Ascent ascents[TAPE_POINTS]) {
    const float *from = view->camera.position, *to = view->camera_motion.end.position;
    RayQueue *probes = &space->camera_probes;
    uint32_t count = probes->count = camera_blurs(view) ? TAPE_POINTS : 1;
    for (uint32_t i = 0; i < count; i++) {
        float time = probes->time[i] = (float)i / (TAPE_POINTS - 1);
        for (int axis = 0; axis < 3; axis++)
            probes->origin[axis][i] = from[axis] + time * (to[axis] - from[axis]);
    }
    trace_ascents(world, space, ascents);
    return all_agree(ascents, count);
}

/* For paths that have just been started, `samples` for each pixel. Only parallel rays start far
 * enough apart that each pixel needs a probe. Each path does if the camera may cross a surface. */
APART void start_in_media(const FlatWorld *world, const FlatView *view, uint32_t samples,
                          Workspace *space) {
    Ascent ascents[TAPE_POINTS];
    if (view->camera.projection != PROJECT_PARALLEL &&
        ascend_from_camera(world, view, space, ascents))
        put_paths_in(world, space, &ascents[0].left, 0, space->paths.rays.count);
    else
        start_runs_in_media(world, camera_blurs(view) ? 1 : samples, camera_blurs(view), space);
}
