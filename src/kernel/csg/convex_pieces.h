/* CSG as most scenes have it: a few spheres and solids. A ray is in each for one span, so it needs
 * no BVH and no list of crossings, and the lanes hold rays. They step from crossing to crossing,
 * and ask the tree on each side. */
#pragma once

#include "kernel/csg/visit.h"
#include "kernel/traversal/loose.h"

/* The pieces that any of the rays meets. */
typedef struct {
    uint32_t count;
    const CsgPiece *pieces[MAX_CONVEX_PIECES];
    int32_t windings[MAX_CONVEX_PIECES];
    Passage passages[MAX_CONVEX_PIECES];
} MetPieces;

INLINE void meet_pieces(const FlatGeometry *operands, Rays rays, MetPieces *met) {
    const FlatCsg *csg = operands->csg;
    met->count = 0;
    for (const CsgPiece *piece = csg->pieces; piece < csg->pieces + csg->piece_count; piece++) {
        const ShapeHeader *header = shape_record(operands, piece->shape);
        Passage passage = convex_passage(operands, piece->shape, rays, splat(1));
        met->pieces[met->count] = piece;
        met->windings[met->count] = header->object_space & 1 ? -piece->sense : piece->sense;
        met->passages[met->count] = passage;
        met->count += any(passage.span.leave > 0);
    }
}

INLINE Mask span_holds(Span span, Floats place) {
    return (span.enter <= place) & (place < span.leave);
}

/* Gives each node the rays that it holds at these places. */
INLINE void classify(const FlatCsg *csg, const MetPieces *met, Floats place, Mask *holds) {
    Ints *counts = holds; /* each becomes a mask once it is complete */
    for (uint32_t node = 0; node < csg->node_count; node++) counts[node] = (Ints){0};
    for (uint32_t i = 0; i < met->count; i++)
        counts[met->pieces[i]->node] += span_holds(met->passages[i].span, place) & met->windings[i];
    for (uint32_t number = csg->node_count; number-- > 0;) {
        const CsgNode *node = &csg->nodes[number];
        holds[number] = node->quorum ? counts[number] == node->quorum : counts[number] != 0;
        if (number) counts[node->parent] += holds[number] & node->weight;
    }
}

/* Infinite if there is none. */
INLINE Floats next_crossing(const MetPieces *met, Floats after) {
    Floats next = splat(INFINITY);
    for (uint32_t i = 0; i < met->count; i++) {
        Span span = met->passages[i].span;
        Floats own = choose(span.enter > after, span.enter, span.leave);
        next = choose((own > after) & (own < next), own, next);
    }
    return next;
}

/* Of the faces between two places, the first written whose node and all above it change there. */
INLINE Hits face_between(const FlatCsg *csg, const MetPieces *met, Span between, const Mask *before,
                         const Mask *beyond) {
    Mask changes[MAX_CONVEX_NODES];
    changes[0] = before[0] ^ beyond[0];
    for (uint32_t node = 1; node < csg->node_count; node++)
        changes[node] = changes[csg->nodes[node].parent] & (before[node] ^ beyond[node]);
    Hits face = {0};
    for (uint32_t i = met->count; i-- > 0;) {
        const Passage *passage = &met->passages[i];
        Mask enters = span_holds(passage->span, between.leave),
             is_it = changes[met->pieces[i]->node] &
                     (enters ^ span_holds(passage->span, between.enter));
        Words shape =
            choose_words(enters, passage->enter_face, passage->leave_face) + met->pieces[i]->shape;
        face = (Hits){
            choose(is_it, choose(enters, passage->span.enter, passage->span.leave), face.distance),
            choose_words(is_it, shape, face.shape)};
    }
    return face;
}

/* For the vector of visitors at `at`. */
INLINE void cross_convex_pieces(const CsgVisit *visit, uint32_t at) {
    const FlatCsg *csg = visit->operands->csg;
    const CsgVisitors *visitors = &visit->room->visitors;
    Rays rays = load_rays(&visit->stream->inner, at);
    Floats size = largest_magnitude(rays.origin), passed = splat(0);
    MetPieces met;
    meet_pieces(visit->operands, rays, &met);
    Mask sides[2][MAX_CONVEX_NODES], live = lanes_in_use(at, visit->stream->inner.count);
    classify(csg, &met, passed, sides[0]);
    for (size_t step = 0; any(live); step++) {
        Floats next = next_crossing(&met, passed);
        live &= next <= load(&visitors->end[at]);
        if (!any(live)) return;
        Span between = {passed, next + flush_width(csg, size, next)};
        Mask *before = sides[step & 1], *beyond = sides[~step & 1];
        classify(csg, &met, passed = between.leave, beyond);
        Mask hits = live & (before[0] ^ beyond[0]) & (load(&visitors->start[at]) + next > 0);
        if (!any(hits)) continue;
        Hits face = face_between(csg, &met, between, before, beyond);
        for (uint32_t bits = bits_of(hits); bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            report_csg_hit(visit, at + lane, face.distance[lane], before[0][lane],
                           &(Hit){.shape = face.shape[lane]});
        }
        if (!wants_all_hits(visit)) live &= ~hits;
    }
}
