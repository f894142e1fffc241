/* The memory that one thread traces in. The kernel allocates nothing itself. Each part has one use,
 * and the pages of a part that a world does not need are never touched. */
#pragma once

#include "kernel/catcher/caught.h"
#include "kernel/guiding/journal.h"
#include "kernel/media/stacks.h"
#include "kernel/subsurface/walkers.h"
#include "kernel/visibility/lifts.h"

/* For each ray of a queue; see lights/glow.h. */
typedef struct {
    FloatsRow taken;    /* how far along a path's ray its glow has been added up */
    FloatsRow total;    /* of the weights of the points that a shadow ray has been offered */
    FloatsRow distance; /* of the one that it has drawn */
    VecsRow hue;        /* that one's light, over its weight */
} GlowPicks;

/* It starts as zeros. */
typedef struct {
    PathQueue paths;
    PathQueue shafts;   /* see lights/shafts.h */
    PathQueue glimpsed; /* see lights/glimpses.h */
    FloatsRow cutout_draws;
    ShadowQueue shadows, sky_shadows; /* toward the lights, and toward the sky */
    ShadowQueue escaped;              /* the paths that have hit nothing; see lights/sky.h */
    ShadowQueue endings;              /* see lights/targets.h */
    CaughtQueue caught;
    OnwardQueue onward;
    ShadowQueue gathered; /* see photons/gather.h */
    LiftQueue lifts;
    Subsurface subsurface;
    RayQueue camera_probes;

    /* By each path's slot. */
    Float4 light[MAX_BATCH_PATHS];
    Float4 unclamped[MAX_BATCH_PATHS];
    bool is_clamped[MAX_BATCH_PATHS];
    VecsRow
        line_of_sight; /* of its camera ray, or 0 behind anything but glass; see see_through.h */
    FloatsRow cleared;
    FloatsRow photon_flux;
    WordsRow shaft_lights;
    Beneath beneath[MAX_BATCH_PATHS];
    MediumStacks media;

    GlowPicks glow;
    Glimpses glimpses;
    Journal journal;
    float region_sums[MOST_REGIONS][REGION_SUMS];

    Tracer tracer; /* last, because its stream follows it */
} Workspace;

static inline size_t workspace_size(const FlatWorld *world) {
    return sizeof(Workspace) + stream_size(world);
}

/* NULL unless there is glass beneath the hit of the path at `at`. */
INLINE Beneath *beneath_path(Workspace *space, uint32_t at) {
    if (!(joint_offset_at(&space->paths.rays, at) > 0)) return NULL;
    Beneath *beneath = &space->beneath[space->paths.slot[at]];
    return beneath->count ? beneath : NULL;
}

/* For rays that leave a surface, and have just been `packed` from `first` on. Only those that are
 * `rough` may be lifted, since a mirror would show it. */
INLINE void ask_for_lifts(const FlatWorld *world, Workspace *space, LiftedRay first,
                          uint32_t packed, const Surface *surface, Vecs direction, Mask rough) {
    if (!surface->is_smoothed) return;
    Floats lift = lift_toward(surface, direction);
    uint32_t wanted = packed & bits_of(rough & (lift > surface->ray_offset));
    if (wanted)
        queue_lifts(world, &space->tracer, &space->lifts, first, packed, wanted, surface, lift);
}

INLINE void send_shadow_rays(const FlatWorld *world, Workspace *space, ShadowQueue *queue,
                             const Surface *surface, const ShadowRays *shadows, Mask chosen) {
    LiftedRay first = {&queue->rays, queue->rays.count, true};
    uint32_t packed = queue_shadow_rays(world, queue, shadows, chosen);
    ask_for_lifts(world, space, first, packed, surface, shadows->rays.direction, chosen);
}

/* NaN, which would spoil a whole pixel, counts as no light. */
INLINE void add_light(Workspace *space, Words slot, Mask chosen, Vecs light) {
    Floats total = sum_of(light);
    for (uint32_t bits = bits_of(chosen & (total > 0) & (total < 1e36F)); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        space->light[slot[lane]] += (Float4){light.x[lane], light.y[lane], light.z[lane], 0};
    }
}
