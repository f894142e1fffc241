/* Rays that wait to be traced, and their hits. */
#pragma once

#include "kernel/flat/world.h"
#include "kernel/queue.h"
#include "kernel/shapes/intersection.h"

typedef struct {
    _Alignas(64) VecsRow origin;
    VecsRow direction;
    FloatsRow time;     /* from 0 to 1 while the shutter is open; only in a world that moves */
    FloatsRow distance; /* to its end, which a hit brings nearer */
    WordsRow sight;     /* only in a world that hides something; see flat/sight.h */

    WordsRow shape; /* what was hit */
    WordsRow
        instance_path[MAX_LEVELS]; /* 1 more than the index of each instance around it; then 0 */
    FloatsRow runner_up;           /* the distance of the next hit, if that is close behind */
    FloatsRow joint_offset; /* the ray offset that clears all surfaces that coincide there, or 0 */
    FloatsRow mix_draw;     /* chooses the part of a mix; only for a path's ray */

    FloatsRow optical_depth; /* of the fog that it has yet to get through */
    FloatsRow fullness;      /* see find_fog_at_ends */
    WordsRow seed;           /* of its draws in fog that varies or overlaps */

    uint32_t count;
    bool has_joints; /* otherwise `joint_offset` means nothing */
} RayQueue;

INLINE Rays load_rays(const RayQueue *queue, uint32_t at) {
    return (Rays){load3(queue->origin, at), load3(queue->direction, at)};
}

INLINE Floats load_time(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    return world->moves ? load(&queue->time[at]) : splat(0);
}

INLINE Words load_sight(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    return has_hidden(world) ? load_words(&queue->sight[at]) : splat_word(SIGHT_MATTE);
}

/* This and the next two write the chosen lanes side by side from `at` on. */
INLINE void store_rays(const FlatWorld *world, RayQueue *queue, uint32_t at, Rays rays, Floats time,
                       uint32_t bits) {
    pack_vecs(queue->origin, at, rays.origin, bits);
    pack_vecs(queue->direction, at, rays.direction, bits);
    if (world->moves) pack_floats(queue->time, at, time, bits);
}

/* The queues may be the same. */
INLINE void move_rays(const FlatWorld *world, RayQueue *queue, uint32_t at, const RayQueue *source,
                      uint32_t from, uint32_t bits) {
    store_rays(world, queue, at, load_rays(source, from), load_time(world, source, from), bits);
    pack_floats(queue->distance, at, load(&source->distance[from]), bits);
    if (has_hidden(world)) pack_words(queue->sight, at, load_words(&source->sight[from]), bits);
}

INLINE void move_hits(const FlatWorld *world, RayQueue *queue, uint32_t at, const RayQueue *source,
                      uint32_t from, uint32_t bits) {
    pack_words(queue->shape, at, load_words(&source->shape[from]), bits);
    for (uint32_t level = 0; level < world->levels; level++)
        pack_words(queue->instance_path[level], at, load_words(&source->instance_path[level][from]),
                   bits);
    queue->has_joints = source->has_joints;
    if (source->has_joints)
        pack_floats(queue->joint_offset, at, load(&source->joint_offset[from]), bits);
}

INLINE Mask missed_at(const RayQueue *rays, uint32_t at) {
    return lanes_in_use(at, rays->count) & of_kind(load_words(&rays->shape[at]), KIND_NONE);
}

INLINE Mask hit_something_at(const RayQueue *rays, uint32_t at) {
    return lanes_in_use(at, rays->count) & ~of_kind(load_words(&rays->shape[at]), KIND_NONE);
}

/* Those whose hit is neither fog nor nothing. */
INLINE Mask hit_surface_at(const RayQueue *queue, uint32_t at) {
    return lanes_in_use(at, queue->count) &
           (load_words(&queue->shape[at]) >> REF_INDEX_BITS < KIND_INSTANCE);
}

/* The part of `span` in which a ray is in the box with these corners. */
INLINE Span span_between(Vecs least, Vecs most, Rays rays, Span span) {
    for (size_t axis = 0; axis < 3; axis++) {
        Floats origin = component(rays.origin, axis),
               inverse = safe_inverse(component(rays.direction, axis)),
               low = (component(least, axis) - origin) * inverse,
               high = (component(most, axis) - origin) * inverse;
        span = (Span){maximum(minimum(low, high), span.enter),
                      minimum(maximum(low, high), span.leave)};
    }
    return span;
}

INLINE Span span_in_box(const FlatBox *box, Rays rays, Span span) {
    return span_between(splat3(box->low), splat3(box->high), rays, span);
}

/* The rest is for one ray, not a vector. */
typedef struct {
    Ref shape;
    uint32_t instance_path[MAX_LEVELS];
} Hit;

INLINE Hit hit_at(const FlatWorld *world, const RayQueue *queue, uint32_t at) {
    Hit hit = {.shape = queue->shape[at]};
    for (uint32_t level = 0; level < world->levels; level++)
        hit.instance_path[level] = queue->instance_path[level][at];
    return hit;
}

INLINE void set_hit(const FlatWorld *world, RayQueue *queue, uint32_t at, const Hit *hit) {
    queue->shape[at] = hit->shape;
    for (uint32_t level = 0; level < world->levels; level++)
        queue->instance_path[level][at] = hit->instance_path[level];
}

INLINE float joint_offset_at(const RayQueue *queue, uint32_t at) {
    return queue->has_joints ? queue->joint_offset[at] : 0;
}

INLINE void set_joint_offset(RayQueue *queue, uint32_t at, float offset) {
    if (offset > 0 && !queue->has_joints) {
        memset(queue->joint_offset, 0, queue->count * sizeof(float));
        queue->has_joints = true;
    }
    if (queue->has_joints) queue->joint_offset[at] = offset;
}

/* The outermost instance that has a material puts it on the shape. The levels of the instance
 * `path` lie `stride` bytes apart. */
INLINE const FlatMaterial *material_of(const FlatWorld *world, Ref shape, const uint32_t *path,
                                       size_t stride) {
    const FlatGeometry *geometry = world->top;
    for (uint32_t level = 0; level < world->levels; level++) {
        uint32_t number = *(const uint32_t *)((const char *)path + level * stride);
        if (!number) break;
        const FlatInstance *instance = instance_at(geometry, number - 1);
        if (instance->material) return material_at(geometry, instance->material);
        geometry = instance->geometry;
    }
    const ShapeHeader *header = shape_record(geometry, shape);
    return material_at(geometry, header->material);
}

INLINE const FlatMaterial *material_of_hit(const FlatWorld *world, const Hit *hit) {
    return material_of(world, hit->shape, hit->instance_path, sizeof(uint32_t));
}

/* Those of the chosen lanes, which have hit surfaces, whose materials have any of these traits. */
INLINE uint32_t lanes_with_traits(const FlatWorld *world, const RayQueue *queue, uint32_t at,
                                  uint32_t chosen, uint32_t traits) {
    uint32_t found = 0;
    for (uint32_t bits = world->traits & traits ? chosen : 0; bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        const FlatMaterial *material = material_of(
            world, queue->shape[at + lane], &queue->instance_path[0][at + lane], sizeof(WordsRow));
        found |= (uint32_t)((material->traits & traits) != 0) << lane;
    }
    return found;
}
