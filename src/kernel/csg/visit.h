/* A visit of many rays to one CSG: how they come to it, and what becomes of their hits. */
#pragma once

#include "kernel/traversal/candidates.h"

typedef struct {
    const Traversal *traversal; /* in the geometry around it */
    const FlatGeometry *operands;
    CsgRoom *room;
    RayStream *stream; /* for the operands. Its `inner` queue has the visitors' rays */
} CsgVisit;

INLINE CsgVisit start_csg_visit(const Traversal *traversal, const FlatGeometry *operands) {
    CsgRoom *room = (CsgRoom *)((char *)traversal->stream + bare_stream_size(traversal->world));
    CsgVisit visit = {traversal, operands, room, (RayStream *)(room + 1)};
    visit.stream->inner.count = 0;
    return visit;
}

/* How far from a place on a ray the faces are that are flush with one there. */
INLINE Floats flush_width(const FlatCsg *csg, Floats origin_size, Floats place) {
    return mul_add(origin_size + place, splat(FLUSH_SHARE), splat(2 * csg->coarseness));
}

/* Adds the chosen rays, which are in the CSG's space, unless they pass its box by. To start behind
 * its origin, a ray sees the face that it has left, and so takes those flush with that as passed.
 */
INLINE void enlist_visitors(const CsgVisit *visit, Mask chosen, Words slot, Words instance,
                            Rays rays, Floats reach, Floats time) {
    const FlatCsg *csg = visit->operands->csg;
    Span span = span_in_box(&csg->box, rays, (Span){splat(0), reach});
    uint32_t bits = bits_of(chosen & (span.enter * (1 - 16 * ROUNDING) <= span.leave));
    if (!bits) return;
    Floats speed = length(rays.direction), pace = 1 / speed,
           start = span.enter * speed * (1 - 64 * ROUNDING);
    rays.direction = scale(rays.direction, pace);
    start -= flush_width(csg, largest_magnitude(add_scaled(rays.origin, start, rays.direction)),
                         splat(0));
    rays.origin = add_scaled(rays.origin, start, rays.direction);

    CsgVisitors *visitors = &visit->room->visitors;
    RayQueue *queue = &visit->stream->inner;
    uint32_t at = queue->count;
    store_rays(visit->traversal->world, queue, at, rays, time, bits);
    store_packed(&visitors->slot[at], slot, bits);
    store_packed(&visitors->instance[at], instance, bits);
    store_packed(&visitors->start[at], (Words)start, bits);
    store_packed(&visitors->pace[at], (Words)pace, bits);
    Floats end = minimum(reach * speed - start, splat(HALF_SPACE_DEPTH / 4));
    store_packed(&visitors->end[at], (Words)end, bits);
    store_packed(&visitors->last[at],
                 (Words)minimum(span.leave * speed * (1 + 64 * ROUNDING) - start, end), bits);
    queue->count = at + count_bits(bits);
}

INLINE void move_visitor(const CsgVisit *visit, uint32_t to, uint32_t from) {
    CsgVisitors *visitors = &visit->room->visitors;
    RayQueue *queue = &visit->stream->inner;
    for (size_t axis = 0; axis < 3; axis++) {
        queue->origin[axis][to] = queue->origin[axis][from];
        queue->direction[axis][to] = queue->direction[axis][from];
    }
    if (visit->traversal->world->moves) queue->time[to] = queue->time[from];
    visitors->slot[to] = visitors->slot[from];
    visitors->instance[to] = visitors->instance[from];
    visitors->start[to] = visitors->start[from];
    visitors->pace[to] = visitors->pace[from];
    visitors->end[to] = visitors->end[from];
    visitors->last[to] = visitors->last[from];
}

/* The flush width at a place on one visitor's ray. */
INLINE float flush_width_for(const CsgVisit *visit, uint32_t visitor, float place) {
    const RayQueue *rays = &visit->stream->inner;
    Vecs origin = {splat(rays->origin[0][visitor]), splat(rays->origin[1][visitor]),
                   splat(rays->origin[2][visitor])};
    return flush_width(visit->operands->csg, largest_magnitude(origin), splat(place))[0];
}

INLINE bool wants_all_hits(const CsgVisit *visit) { return visit->traversal->goal >= FIND_ALL; }

/* The same hit, with the way to it from the top of the world. */
INLINE Hit hit_from_top(const CsgVisit *visit, uint32_t visitor, const Hit *inner) {
    const CsgVisitors *visitors = &visit->room->visitors;
    size_t slot = visitors->slot[visitor], depth = slot / STREAM_RAYS;
    Hit hit = {.shape = inner->shape};
    for (size_t level = 0; level < depth; level++)
        hit.instance_path[level] = instance_around(visit->traversal, slot, level);
    hit.instance_path[depth] = visitors->instance[visitor] + 1;
    for (size_t level = 0; level < visit->operands->csg->levels; level++)
        hit.instance_path[depth + 1 + level] = inner->instance_path[level];
    return hit;
}

/* For a crossing of the result that is ahead of the ray's own origin, and within its reach. */
INLINE void report_csg_hit(const CsgVisit *visit, uint32_t visitor, float place, bool goes_out,
                           const Hit *inner) {
    const Traversal *traversal = visit->traversal;
    const CsgVisitors *visitors = &visit->room->visitors;
    RayQueue *queue = traversal->queue;
    size_t slot = visitors->slot[visitor];
    uint32_t ray = traversal->first + slot % STREAM_RAYS;
    float distance = (visitors->start[visitor] + place) * visitors->pace[visitor];
    if (is_in_fog(traversal)) {
        note_crossing(traversal, slot, distance, goes_out);
        return;
    }
    Hit hit = hit_from_top(visit, visitor, inner);
    if (traversal->goal == FIND_ALL) {
        add_to_list(traversal, slot, distance, hit);
        return;
    }
    if (traversal->goal == FIND_NEAREST) {
        float best = queue->distance[ray], loser = distance < best ? best : distance;
        queue->runner_up[ray] = loser < queue->runner_up[ray] ? loser : queue->runner_up[ray];
        if (distance >= best) return;
        queue->distance[ray] = distance;
    }
    set_hit(traversal->world, queue, ray, &hit);
}
