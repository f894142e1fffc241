/* From one ray's crossings of the operands to its crossings of the result. No operand holds the far
 * end of a ray, so a sweep from there toward its origin knows at each place which do. */
#pragma once

#include "kernel/csg/visit.h"

typedef struct {
    const FlatCsg *csg;
    const CsgCrossing *all;
    CsgCounts *counts;
} Sweep;

INLINE bool node_holds(const CsgNode *node, int32_t count) {
    return node->quorum ? count == node->quorum : count != 0;
}

INLINE uint32_t node_of(const Sweep *sweep, uint32_t crossing) {
    return sweep->csg->pieces[sweep->all[crossing].piece].node;
}

/* Only the nodes that the ray has to do with, since a tree may have very many. */
INLINE void clear_counts(const Sweep *sweep, uint32_t farthest) {
    sweep->counts[0] = (CsgCounts){0};
    for (uint32_t at = farthest; at; at = sweep->all[at].nearer)
        for (uint32_t node = node_of(sweep, at); node; node = sweep->csg->nodes[node].parent)
            sweep->counts[node] = (CsgCounts){0};
}

/* Takes the counts of one side over the crossings from `first` up to `end`. */
INLINE void count_crossings(const Sweep *sweep, uint32_t first, uint32_t end, bool of_near_side) {
    for (uint32_t at = first; at != end; at = sweep->all[at].nearer) {
        const CsgPiece *piece = &sweep->csg->pieces[sweep->all[at].piece];
        int32_t change = sweep->all[at].goes_out ? piece->sense : -piece->sense;
        for (uint32_t number = piece->node; change;) {
            const CsgNode *node = &sweep->csg->nodes[number];
            CsgCounts *counts = &sweep->counts[number];
            int32_t *count = of_near_side ? &counts->before : &counts->beyond;
            bool held = node_holds(node, *count);
            *count += change;
            change = number ? (node_holds(node, *count) - held) * node->weight : 0;
            number = node->parent;
        }
    }
}

/* Whether the node and all above it hold one side and not the other. */
INLINE bool changes_up_to_root(const Sweep *sweep, uint32_t number) {
    for (;; number = sweep->csg->nodes[number].parent) {
        const CsgNode *node = &sweep->csg->nodes[number];
        CsgCounts counts = sweep->counts[number];
        if (node_holds(node, counts.before) == node_holds(node, counts.beyond)) return false;
        if (number == 0) return true;
    }
}

/* Of flush faces, the first written that makes the result change. One that faces the right way goes
 * before that, since a ray may go both in and out at the edge of a mesh. */
INLINE const CsgCrossing *face_among(const Sweep *sweep, uint32_t first, uint32_t end,
                                     bool goes_out) {
    const CsgCrossing *face = &sweep->all[first];
    if (face->nearer == end) return face;
    uint64_t least = UINT64_MAX;
    for (uint32_t at = first; at != end; at = sweep->all[at].nearer) {
        const CsgCrossing *crossing = &sweep->all[at];
        uint64_t rank = (uint64_t)(crossing->goes_out != goes_out) << 63 |
                        (uint64_t)crossing->piece << 32 | crossing->hit.shape;
        if (rank >= least || !changes_up_to_root(sweep, node_of(sweep, at))) continue;
        least = rank;
        face = crossing;
    }
    return face;
}

/* For a visitor whose list starts at `first`, up to the place `limit`. True if it has a hit. */
INLINE bool sweep_crossings(const CsgVisit *visit, const Sweep *sweep, uint32_t visitor,
                            uint32_t first, float limit) {
    const CsgVisitors *visitors = &visit->room->visitors;
    const CsgCrossing *nearest = NULL;
    clear_counts(sweep, first);
    for (uint32_t end; first; first = end) {
        float place = sweep->all[first].place,
              flush_from = place - flush_width_for(visit, visitor, place);
        for (end = first; end && sweep->all[end].place >= flush_from; end = sweep->all[end].nearer)
            place = sweep->all[end].place;
        if (!(visitors->start[visitor] + place > 0)) break;
        count_crossings(sweep, first, end, true);
        if (place <= limit && changes_up_to_root(sweep, 0)) {
            bool goes_out = node_holds(sweep->csg->nodes, sweep->counts->before);
            nearest = face_among(sweep, first, end, goes_out);
            if (wants_all_hits(visit))
                report_csg_hit(visit, visitor, nearest->place, goes_out, &nearest->hit);
        }
        count_crossings(sweep, first, end, false);
    }
    if (nearest && !wants_all_hits(visit))
        report_csg_hit(visit, visitor, nearest->place, nearest->goes_out, &nearest->hit);
    return nearest != NULL;
}
