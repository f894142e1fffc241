/* The memory in which rays are traced through CSG. Only a world that has some pays for it. */
#pragma once

#include "kernel/flat/csg.h"
#include "kernel/lanes/pool.h"
#include "kernel/rays.h"

/* The rays that have come to one CSG, beside what a RayQueue holds of them. In its space they are
 * unit, and start just outside its box or just behind their own origins. So rounding is in
 * proportion to its size, however far they have come. */
typedef struct {
    PoolRow slot, instance;
    float start[POOL + 16], pace[POOL + 16]; /* a ray's own distance is (start + place) * pace */
    float end[POOL + 16];                    /* the place beyond which a hit is of no use */
    float last[POOL + 16]; /* that, or where it leaves the box, whichever comes first */
} CsgVisitors;

/* Where a ray crosses an operand. */
typedef struct {
    float place;
    uint32_t nearer; /* the ray's next crossing, or 0 */
    uint32_t piece;
    bool goes_out; /* of the result, if this face is a part of that */
    Hit hit;
} CsgCrossing;

enum { MAX_CSG_CROSSINGS = 1 << 15 };

/* A list for each ray, from far to near. They share one array, whose first item is not used. */
typedef struct CsgCrossings {
    uint32_t count;
    bool has_overflowed;
    uint32_t farthest[POOL];
    CsgCrossing all[MAX_CSG_CROSSINGS];
} CsgCrossings;

/* Of one node, on the two sides of a crossing; see CsgNode. */
typedef struct {
    int32_t beyond, before;
} CsgCounts;

/* A RayStream follows it, which searches the operands, and then the CsgCounts of each node. */
typedef struct {
    _Alignas(64) CsgVisitors visitors;
    CsgCrossings crossings;
} CsgRoom;

/* In the Ref of a candidate, whose kind leaves the top bit free. */
#define GOES_OUT 0x80000000U
_Static_assert(KIND_INSTANCE <= GOES_OUT >> REF_INDEX_BITS, "the bit is in no shape's kind");

/* A search goes from near to far, so the place in the list is soon found. */
INLINE void note_csg_crossing(CsgCrossings *crossings, size_t ray, CsgCrossing crossing) {
    if (crossings->count == MAX_CSG_CROSSINGS) {
        crossings->has_overflowed = true;
        return;
    }
    uint32_t *link = &crossings->farthest[ray];
    while (*link && crossings->all[*link].place > crossing.place)
        link = &crossings->all[*link].nearer;
    crossing.nearer = *link;
    *link = crossings->count;
    crossings->all[crossings->count++] = crossing;
}
