/* Takes rays on through the surfaces that let them pass, and settles their ties.
 *
 * The search knows nothing of either. A ray that it leaves at such a surface gets a continuation
 * ray, in a queue of their own, which is judged there and may start again behind it. The first ray
 * then gets the hit at which that ends, with the whole distance, so no later stage can tell. */
#pragma once

#include "kernel/shadow_rays.h"
#include "kernel/visibility/coincident.h"
#include "kernel/visibility/hidden.h"

/* What is asked about a queue of rays. The arrays have an item for each ray. */
typedef struct {
    OpacityRule rule;
    const float *draws; /* for STOP_BY_CHANCE */
    FloatsRow *light;   /* a VecsRow, which the transmittance multiplies */
    const uint32_t
        *targets;          /* or NULL: the light at which it stops, dimmed by that light's alpha */
    const uint32_t *slots; /* or NULL: where in `beneath` its joint is noted */
    Beneath *beneath;
    Glimpses *glimpses; /* or NULL; they need `draws` */
    bool culls;         /* the rays are the camera's, in a world that has TRAIT_CULLED */
} Query;

#define FAINTEST_SHADOW_RAY 0x1p-24F
enum { MAX_CLEAR_SURFACES = 4096 }; /* along one ray; the next is solid */

/* Below this cosine, a search may miss a tie. */
#define GRAZING 0.03F

/* This and the next return the surface that stops the ray, or `count` if none does. */
INLINE uint32_t stop_among(const Query *query, uint32_t source, const JointSurface *surfaces,
                           uint32_t count, float *transmittance) {
    for (uint32_t i = 0; i < count; i++) {
        if (surfaces[i].opacity.unseen) continue;
        float alpha = surfaces[i].opacity.alpha;
        *transmittance *= 1 - alpha;
        if (query->rule == STOP_BY_HALF ? alpha >= 0.5F : *transmittance <= query->draws[source])
            return i;
    }
    return count;
}

/* As a path would, light that goes through one surface's glass meets no other of the joint. */
INLINE uint32_t transmit_among(const Query *query, uint32_t source, const JointSurface *surfaces,
                               uint32_t count, float *transmittance) {
    Float4 through = {0};
    float missed = 1;
    for (uint32_t i = 0; i < count && missed > 0; i++) {
        Opacity opacity = surfaces[i].opacity;
        if (query->targets && opacity.light == query->targets[source]) {
            scale_one(query->light, source, (Float4){0} + missed * opacity.alpha);
            return i;
        }
        if (opacity.unseen) continue;
        through += missed * opacity.alpha * opacity.transmittance;
        missed *= 1 - opacity.alpha;
    }
    through += missed;
    scale_one(query->light, source, through);
    *transmittance *= fmaxf(through[0], fmaxf(through[1], through[2]));
    return *transmittance > FAINTEST_SHADOW_RAY ? count : 0;
}

/* For the continuation at `at`, whose source is in `queue`. */
INLINE uint32_t judge_surfaces(const FlatWorld *world, ContinuationQueue *all, uint32_t at,
                               JointSurface *surfaces, uint32_t count, const RayQueue *queue,
                               const Query *query) {
    uint32_t source = all->source[at];
    float *transmittance = &all->transmittance[at];
    if (has_hidden(world)) mark_unseen(world, queue->sight[source], surfaces, count);
    if (query->culls) mark_culled(world, surfaces, count);
    if (query->rule >= TRANSMIT)
        return transmit_among(query, source, surfaces, count, transmittance);
    uint32_t stop = stop_among(query, source, surfaces, count, transmittance);
    if (query->glimpses)
        note_glimpses(world, query->glimpses, source, surfaces, stop,
                      all->travelled[at] + all->rays.distance[at], query->draws[source]);
    return stop;
}

/* Gives a continuation's source the hit at which it ends, which may be none. */
INLINE void hand_back(const FlatWorld *world, const ContinuationQueue *all, uint32_t at, Hit hit,
                      RayQueue *queue) {
    set_hit(world, queue, all->source[at], &hit);
    queue->distance[all->source[at]] = all->travelled[at] + all->rays.distance[at];
}

/* This and the next return whether the ray goes on. */
INLINE bool judge_alone(const FlatWorld *world, ContinuationQueue *all, uint32_t at,
                        Opacity opacity, bool front, RayQueue *queue, const Query *query) {
    JointSurface alone;
    alone.opacity = opacity;
    alone.front = front;
    if (has_hidden(world) || query->culls) alone.hit = hit_at(world, &all->rays, at);
    if (judge_surfaces(world, all, at, &alone, 1, queue, query)) return true;
    hand_back(world, all, at, hit_at(world, &all->rays, at), queue);
    return false;
}

APART bool judge_joint(const FlatWorld *world, ContinuationQueue *all, uint32_t at, Joint *joint,
                       RayQueue *queue, const Query *query) {
    uint32_t source = all->source[at];
    uint32_t stop = judge_surfaces(world, all, at, joint->surfaces, joint->count, queue, query);
    if (stop == joint->count) return true;
    hand_back(world, all, at, joint->surfaces[stop].hit, queue);
    set_joint_offset(queue, source, joint->ray_offset);
    if (query->slots) note_beneath(&query->beneath[query->slots[source]], joint, stop);
    return false;
}

/* Packs the chosen rays from `kept` on, as they leave their surfaces. That moves them a ray offset
 * off their lines, so their reach is cut by some more, lest one run into its light. */
INLINE void step_past(const FlatWorld *world, ContinuationQueue *all, uint32_t at, uint32_t kept,
                      const Surface *surface, uint32_t bits) {
    RayQueue *rays = &all->rays;
    Rays before = load_rays(rays, at), after = {point_behind(surface), before.direction};
    Floats step = dot(sub(after.origin, before.origin), before.direction);
    Continuations lanes = load_continuations(all, at);
    lanes.reach = maximum(lanes.reach - step - 8 * surface->ray_offset, splat(0));
    lanes.travelled += step;
    store_rays(world, rays, kept, after, load_time(world, rays, at), bits);
    store_continuations(all, kept, &lanes, bits);
}

INLINE Points tied_in_block(const ContinuationQueue *all, uint32_t first,
                            const Shading hits[TAPE_VECTORS]) {
    Points tied = 0;
    for (uint32_t v = 0, at = first; v < TAPE_VECTORS && at < all->rays.count; v++, at += LANES) {
        Mask grazes = dot(load3(all->rays.direction, at), hits[v].surface.normal) > -GRAZING;
        tied |= points_of(
            lanes_in_use(at, all->rays.count) & ((Mask)load_words(&all->is_tied[at]) | grazes), v);
    }
    return tied;
}

INLINE void move_to_joint(Surface *surface, uint32_t lane, const Joint *joint) {
    set_lane(&surface->point, lane, float4_of(joint->point));
    surface->ray_offset[lane] = fmaxf(surface->ray_offset[lane], joint->ray_offset);
}

/* A ray that reaches the back of a clear solid has come through it. */
APART void absorb_toward_catcher(const FlatWorld *world, const ContinuationQueue *all, uint32_t at,
                                 const Shading *hit, const Query *query) {
    for (uint32_t lane = 0; lane < LANES && at + lane < all->rays.count; lane++) {
        const FlatMaterial *material = hit->records.at[lane];
        if (hit->surface.front[lane] ||
            (material->traits & (TRAIT_ABSORBING | TRAIT_HIDDEN_FROM_SHADOWS)) != TRAIT_ABSORBING)
            continue;
        Float4 depth =
            absorption_of(world, &material->fields->medium) * all->rays.distance[at + lane];
        scale_one(query->light, all->source[at + lane],
                  (Float4){expf(-depth[0]), expf(-depth[1]), expf(-depth[2]), 0});
    }
}

/* For the block of continuations from `first` on. Some stop where they are, and the rest are packed
 * from `kept` on, behind their surfaces. Returns where those end. */
static uint32_t judge_block(const FlatWorld *world, Tracer *tracer, uint32_t first, uint32_t kept,
                            RayQueue *queue, const Query *query) {
    ContinuationQueue *all = &tracer->continuations;
    Shading hits[TAPE_VECTORS];
    Opacities opacities[TAPE_VECTORS];
    find_opacities(world, &all->rays, first, query->rule, registers_of(tracer), hits, opacities);
    Points tied = tied_in_block(all, first, hits);
    if (tied) find_joints(world, tracer, &all->rays, first, tied, hits, query->rule);
    Joint *joint = tracer->joints;
    for (uint32_t v = 0, at = first; v < TAPE_VECTORS && at < all->rays.count; v++, at += LANES) {
        Surface *surface = &hits[v].surface;
        if (is_to_catcher(query->rule) && has_absorption(world))
            absorb_toward_catcher(world, all, at, &hits[v], query);
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < LANES && at + lane < all->rays.count; lane++) {
            bool is_tied = lanes_of(tied, v) >> lane & 1;
            if (is_tied) move_to_joint(surface, lane, joint);
            bool goes_on =
                is_tied ? judge_joint(world, all, at + lane, joint++, queue, query)
                        : judge_alone(world, all, at + lane, opacity_in_lane(&opacities[v], lane),
                                      surface->front[lane], queue, query);
            bits |= (uint32_t)goes_on << lane;
        }
        step_past(world, all, at, kept, surface, bits);
        kept += count_bits(bits);
    }
    return kept;
}

/* Packs those rays of a vector that are tied, or at a surface that they may pass, from `kept` on.
 */
INLINE uint32_t take_undecided(const FlatWorld *world, ContinuationQueue *all, uint32_t kept,
                               const RayQueue *rays, uint32_t at, const Continuations *lanes,
                               const Query *query) {
    uint32_t bits = bits_of((Mask)lanes->is_tied), hit = bits_of(hit_something_at(rays, at));
    bits |= lanes_with_traits(world, rays, at, hit, clear_traits(query->rule));
    if (query->culls) bits |= lanes_at_culled_backs(world, rays, at, hit & ~bits);
    if (!bits) return 0;
    move_rays(world, &all->rays, kept, rays, at, bits);
    move_hits(world, &all->rays, kept, rays, at, bits);
    store_continuations(all, kept, lanes, bits);
    return bits;
}

/* Finds the continuations' next hits, and keeps those that are undecided, unless it is the `last`.
 */
static void search_on(const FlatWorld *world, Tracer *tracer, RayQueue *queue, const Query *query,
                      bool last) {
    ContinuationQueue *all = &tracer->continuations;
    RayQueue *rays = &all->rays;
    if (rays->count == 0) return;
    memcpy(rays->distance, all->reach, rays->count * sizeof(float));
    search_world(world, stream_of(tracer), rays, (Search){.bounded = true});
    for (uint32_t at = 0; at < rays->count; at++)
        hand_back(world, all, at, hit_at(world, rays, at), queue);
    uint32_t kept = 0;
    for (uint32_t at = 0; !last && at < rays->count; at += LANES) {
        Continuations lanes = load_continuations(all, at);
        lanes.is_tied = (Words)tied_at(world, rays, at);
        kept += count_bits(take_undecided(world, all, kept, rays, at, &lanes, query));
    }
    rays->count = kept;
}

/* For a queue that has been searched. After a search for `any_hit`, the rays that it has left at a
 * clear surface must look for their first. */
APART void continue_rays(const FlatWorld *world, Tracer *tracer, RayQueue *queue,
                         const Query *query, bool any_hit) {
    ContinuationQueue *all = &tracer->continuations;
    uint32_t count = 0;
    for (uint32_t at = 0; at < queue->count; at += LANES) {
        Continuations lanes = {.source = lane_numbers() + at,
                               .reach = any_hit ? load(&queue->distance[at]) : splat(INFINITY),
                               .transmittance = splat(1),
                               .is_tied =
                                   any_hit ? splat_word(0) : (Words)tied_at(world, queue, at)};
        count += count_bits(take_undecided(world, all, count, queue, at, &lanes, query));
    }
    all->rays.count = count;
    if (any_hit) search_on(world, tracer, queue, query, false);
    for (int passed = 1; all->rays.count > 0; passed++) {
        count = 0;
        for (uint32_t first = 0; first < all->rays.count; first += TAPE_POINTS)
            count = judge_block(world, tracer, first, count, queue, query);
        all->rays.count = count;
        search_on(world, tracer, queue, query, passed == MAX_CLEAR_SURFACES);
    }
}
