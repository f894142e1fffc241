/* Brings rays to the CSG that they meet, many at once: those of a stream that wait at the same one,
 * or a whole queue for one that is loose. A second stream finds all their crossings of its
 * operands, so whatever can be traced can be an operand. */
#pragma once

#include "kernel/csg/convex_pieces.h"
#include "kernel/csg/sweep.h"
#include "kernel/traversal/stream_traversal.h"

/* The sweep is right wherever it has all the crossings of the operands that hold the place. A
 * convex one gives both of its own at once, so those that begin further on may be left out. */
INLINE float search_reach(const CsgVisit *visit, uint32_t visitor, float depth) {
    if (!visit->operands->csg->has_whole_passages) return 1e30F;
    float last = visit->room->visitors.last[visitor], place = depth < last ? depth : last;
    return place + 2 * flush_width_for(visit, visitor, place);
}

/* For the visitors from `first` up to `end`. False if there was no room for them all. */
APART bool find_crossings(const CsgVisit *visit, uint32_t first, uint32_t end, float depth) {
    RayStream *stream = visit->stream;
    CsgCrossings *crossings = stream->csg_crossings = &visit->room->crossings;
    FlatWorld inside = *visit->traversal->world;
    inside.top = visit->operands;
    inside.levels = visit->operands->csg->levels;
    crossings->count = 1;
    crossings->has_overflowed = false;
    memset(crossings->farthest, 0, (end - first) * sizeof *crossings->farthest);
    for (uint32_t i = first; i < end; i++)
        stream->inner.distance[i] = search_reach(visit, i, depth);
    stream->march.count = 0;
    for (uint32_t kind = 0; kind < KIND_NONE; kind++) stream->waiting[kind].count = 0;
    traverse_bvh(FIND_CROSSINGS, true, &inside, stream, &stream->inner, first, end);
    return !crossings->has_overflowed;
}

/* Keeps the visitors that have no hit down to that depth, and have further to go. Where the
 * crossings are too many to hold, half as many rays try again. */
APART void cross_any_pieces(const CsgVisit *visit, float depth) {
    const CsgVisitors *visitors = &visit->room->visitors;
    const CsgCrossings *crossings = &visit->room->crossings;
    Sweep sweep = {
        visit->operands->csg, crossings->all,
        (CsgCounts *)((char *)visit->stream + bare_stream_size(visit->traversal->world))};
    uint32_t count = visit->stream->inner.count, kept = 0;
    for (uint32_t first = 0, most = count; first < count;) {
        uint32_t end = first + most < count ? first + most : count;
        if (!find_crossings(visit, first, end, depth) && most > 1) {
            most /= 2;
            continue;
        }
        for (uint32_t i = first; i < end; i++) {
            bool goes_on = depth < visitors->last[i];
            if (!sweep_crossings(visit, &sweep, i, crossings->farthest[i - first],
                                 goes_on ? depth : visitors->end[i]) &&
                goes_on)
                move_visitor(visit, kept++, i);
        }
        first = end;
    }
    visit->stream->inner.count = kept;
}

/* In a crowd of operands the first hit is seldom far, so the search goes deeper by stages. */
APART void finish_csg_visit(const CsgVisit *visit) {
    const FlatCsg *csg = visit->operands->csg;
    const RayQueue *rays = &visit->stream->inner;
    if (csg->is_convex_pieces) {
        for (uint32_t at = 0; at < rays->count; at += LANES) cross_convex_pieces(visit, at);
        return;
    }
    float depth = wants_all_hits(visit) ? INFINITY : csg->first_depth;
    while (rays->count > 0) {
        cross_any_pieces(visit, depth);
        depth *= 4;
    }
}

/* Up to LANES steps, from `at` to `end`. */
INLINE void enlist_csg_steps(const CsgVisit *visit, const Steps *steps, uint32_t at, uint32_t end) {
    const Traversal *traversal = visit->traversal;
    Words slots, instances = {0};
    Floats time, reach = {0};
    Rays rays = rays_in_instances(traversal, steps, at, end, &slots, &time);
    for (uint32_t lane = 0; at + lane < end && lane < LANES; lane++) {
        instances[lane] = ref_index(steps->ref[at + lane]);
        reach[lane] = reach_in(traversal, slots[lane]);
    }
    enlist_visitors(visit, lanes_in_use(at, end), slots, instances, rays, reach, time);
}

/* A ray with a hit need not look behind that, and a shadow ray not at all. */
INLINE void cut_search_short(const Traversal *traversal, size_t ray) {
    if (traversal->goal == FIND_NEAREST) drop_hidden(traversal, ray, shorten_reach(traversal, ray));
    if (traversal->goal == FIND_ANY && traversal->queue->shape[traversal->first + ray] != NO_SHAPE)
        end_search(traversal, ray);
}

APART void visit_csgs(const Traversal *traversal) {
    Steps *steps = &traversal->stream->waiting[KIND_CSG];
    const void *operands[STREAM_RAYS];
    for (uint32_t i = 0; i < steps->count; i++)
        operands[i] =
            instance_at(geometry_in(traversal, steps->slot[i]), ref_index(steps->ref[i]))->geometry;
    for (uint32_t first = 0, end; first < steps->count; first = end) {
        end = gather_alike(steps, operands, first);
        CsgVisit visit = start_csg_visit(traversal, operands[first]);
        for (uint32_t at = first; at < end; at += LANES) enlist_csg_steps(&visit, steps, at, end);
        finish_csg_visit(&visit);
    }
    for (uint32_t i = 0; i < steps->count; i++)
        cut_search_short(traversal, steps->slot[i] % STREAM_RAYS);
}

/* For a stream's worth of the queue's rays. The instance stands still. */
INLINE void visit_loose_csg(const Traversal *traversal, uint32_t number) {
    const FlatWorld *world = traversal->world;
    const RayQueue *queue = traversal->queue;
    const FlatInstance *instance = instance_at(world->top, number);
    const Affine *map = &world->top->transforms[instance->first_transform].affine;
    CsgVisit visit = start_csg_visit(traversal, instance->geometry);
    for (uint32_t ray = 0, at = traversal->first; ray < STREAM_RAYS && at < queue->count;
         ray += LANES, at += LANES) {
        bool any_hit = traversal->goal == FIND_ANY;
        enlist_visitors(&visit, any_hit ? missed_at(queue, at) : lanes_in_use(at, queue->count),
                        lane_numbers() + ray, splat_word(number),
                        rays_into(map, load_rays(queue, at)),
                        any_hit ? load(&queue->distance[at]) : tie_reach_at(world, queue, at),
                        load_time(world, queue, at));
    }
    finish_csg_visit(&visit);
}

/* They come after the BVH, because a nearer hit spares a ray the visit. */
APART void visit_loose_csgs(const FlatWorld *world, RayStream *stream, RayQueue *queue, Goal goal) {
    const FlatGeometry *top = world->top;
    for (const Loose *loose = top->loose; loose < top->loose + top->loose_count; loose++) {
        if (ref_kind(loose->shape) != KIND_CSG) continue;
        Traversal traversal = traversal_of(goal, true, world, stream, queue, 0);
        for (; traversal.first < queue->count; traversal.first += STREAM_RAYS)
            visit_loose_csg(&traversal, ref_index(loose->shape));
    }
}
