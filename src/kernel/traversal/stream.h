/* The state of the rays that traverse a BVH together. stream_traversal.h says why they do. */
#pragma once

#include "kernel/csg/room.h"
#include "kernel/shapes/marchers.h"
#include "kernel/traversal/ties.h"

/* A ray has a slot for each level of instances: its number, plus STREAM_RAYS for each that it is
 * in. So leaving an instance undoes nothing. */
enum {
    STREAM_RAYS = POOL,
    STREAM_ROOM = STREAM_RAYS + 16,
    SLOTS = STREAM_RAYS * (MAX_LEVELS + 1) + 16
};

/* What a slot holds: a ray in the space of one geometry, in the forms that the tests want. */
enum {
    SLOT_INVERSE = 0, /* it reaches the plane at p on an axis after p * inverse + shift */
    SLOT_SHIFT = 3,
    SLOT_NEAR_ROW = 6, /* where in a node the planes that it meets first are */
    SLOT_ORDER = 9,    /* where in NODE_ORDER its octant is */
    SLOT_ORIGIN,
    SLOT_DIRECTION = SLOT_ORIGIN + 3,
    SLOT_SLOWNESS = SLOT_DIRECTION + 3, /* 1 over the squared length of the direction */
    SLOT_MAIN_AXIS,                     /* this and the shears are only for triangles */
    SLOT_SHEAR_X,
    SLOT_SHEAR_Y,
    SLOT_ROWS
};

/* Rays, by their slot, and what each visits next. */
typedef struct {
    uint32_t slot[STREAM_ROOM];
    Ref ref[STREAM_ROOM];
    _Alignas(64) uint32_t count;
} Steps;

/* The hits that one turn's leaf steps have found. Each may be its ray's nearest so far. */
typedef struct {
    uint32_t slot[2 * STREAM_ROOM * LANES];
    float distance[2 * STREAM_ROOM * LANES];
    Ref shape[2 * STREAM_ROOM * LANES];
} Candidates;

/* Moves the steps from `first` on that have the same key as that one to there, and returns where
 * they end. */
INLINE uint32_t gather_alike(Steps *steps, const void **keys, uint32_t first) {
    const void *key = keys[first];
    uint32_t end = first + 1;
    for (uint32_t i = end; i < steps->count; i++) {
        if (keys[i] != key) continue;
        uint32_t slot = steps->slot[i];
        Ref ref = steps->ref[i];
        steps->slot[i] = steps->slot[end];
        steps->ref[i] = steps->ref[end];
        keys[i] = keys[end];
        steps->slot[end] = slot;
        steps->ref[end++] = ref;
    }
    return end;
}

enum { MAX_CROSSINGS = 255, TRACKER_ROWS = 15 };

/* Where a ray crosses the boundary of the volume that it is looking at. */
typedef struct {
    int32_t winding; /* the times that it goes out, less those that it goes in, however far off */
    uint32_t count, passed;
    float distances[MAX_CROSSINGS]; /* see fog.h; in order, and negative where it goes in */
} Crossings;

/* For each ray of the queue; see fog_colors.h. */
typedef struct {
    WordsRow channel;
    VecsRow chances, excess;
} FogColors;

/* See glow_search.h. */
typedef struct {
    PoolRow ray, volume;
    float from[STREAM_ROOM], to[STREAM_ROOM];
} StretchList;

/* The surfaces in one place that are told apart. */
enum { MAX_COINCIDENT = 16 };

/* All the hits of one ray, in no order. */
typedef struct {
    uint32_t count;
    Hit hits[MAX_COINCIDENT];
    float distances[MAX_COINCIDENT];
} HitList;

typedef struct {
    Cell rows[SLOT_ROWS][SLOTS];
    const FlatGeometry *geometry[SLOTS];
    uint32_t instance[SLOTS];
    uint32_t top[STREAM_ROOM]; /* of each ray's stack */
    float reach[STREAM_ROOM], tie_base[STREAM_ROOM];
    Steps waiting[KIND_NONE], moved;
    Candidates candidates;
    Crossings crossings[STREAM_RAYS];
    March march;
    Registers registers;                         /* for all the thread's tapes */
    _Alignas(64) PoolRow trackers[TRACKER_ROWS]; /* see varying_fog.h */
    RayQueue inner;                              /* see search_world.h */
    FloatsRow inner_scale;                       /* from the distances of its rays outside */
    HitList lists[TAPE_POINTS];
    FogColors colors;
    StretchList stretches;
    CsgCrossings *csg_crossings;    /* for FIND_CROSSINGS */
    _Alignas(64) uint32_t stacks[]; /* see Stacks */
} RayStream;

/* The rays' stacks, end to end: what each has yet to visit, and how far off that begins. */
typedef struct {
    Ref *ref;
    float *distance;
    uint32_t stride;
} Stacks;

/* Leaves room for a packed store and a second root. An odd number of lines spreads the stacks over
 * the cache. */
INLINE uint32_t stack_stride(const FlatWorld *world) {
    return ((world->stack_size + LANES + 16) / 16 | 1) * 16;
}

static inline size_t bare_stream_size(const FlatWorld *world) {
    return sizeof(RayStream) + sizeof(uint32_t) * 2 * STREAM_RAYS * stack_stride(world);
}

/* In a world with CSG, a CsgRoom follows the stream. */
static inline size_t stream_size(const FlatWorld *world) {
    size_t bare = bare_stream_size(world);
    if (!world->csg_nodes) return bare;
    return 2 * bare + sizeof(CsgRoom) + (world->csg_nodes * sizeof(CsgCounts) + 63) / 64 * 64;
}

INLINE Stacks stream_stacks(RayStream *stream, const FlatWorld *world) {
    uint32_t stride = stack_stride(world);
    return (Stacks){stream->stacks, (float *)(stream->stacks + (size_t)STREAM_RAYS * stride),
                    stride};
}

typedef enum {
    FIND_NEAREST,
    FIND_ANY, /* for a shadow ray */
    FIND_ALL, /* into `lists`, so for no more rays than that has; like the rest, it goes on past
                 hits */
    FIND_CROSSINGS,  /* of the operands of CSG, into `csg_crossings` */
    FIND_FOG_HIT,    /* where the ray's optical depth runs out */
    FIND_FOG_DEPTH,  /* only takes from that */
    FIND_FOG_AT_END, /* and also finds the fog in which the ray ends */
    FIND_FOG_ODDS,   /* of each channel's getting as far as the leading one; see fog_colors.h */
    FIND_GLOW,       /* see glow_search.h */
} Goal;

/* `goal` and `nested` are constants wherever it counts, so each case gets code of its own. */
typedef struct {
    Goal goal;
    bool nested; /* there are instances */
    const FlatWorld *world;
    const FlatGeometry *top;
    RayStream *stream;
    Stacks stacks;
    RayQueue *queue;
    uint32_t first; /* the queue's ray that is number 0 of the stream */
} Traversal;

INLINE bool is_in_fog(const Traversal *traversal) { return traversal->goal >= FIND_FOG_HIT; }
INLINE bool counts_crossings(const Traversal *traversal) {
    return traversal->goal >= FIND_CROSSINGS;
}
INLINE size_t ray_in(const Traversal *traversal, size_t slot) {
    return traversal->nested ? slot % STREAM_RAYS : slot;
}

INLINE const FlatGeometry *geometry_in(const Traversal *traversal, size_t slot) {
    return traversal->nested ? traversal->stream->geometry[slot] : traversal->top;
}

/* To know whether a ray starts inside a volume, all its crossings must be counted. */
INLINE float reach_in(const Traversal *traversal, size_t slot) {
    if (!is_in_fog(traversal)) return traversal->stream->reach[ray_in(traversal, slot)];
    if (slot >= STREAM_RAYS) return 1e30F;
    return traversal->queue->distance[traversal->first + ray_in(traversal, slot)];
}

INLINE void push_step(const Traversal *traversal, size_t ray, Ref ref) {
    uint32_t top = traversal->stream->top[ray];
    traversal->stacks.ref[top] = ref;
    traversal->stacks.distance[top] = 0;
    traversal->stream->top[ray] = top + (ref_kind(ref) != KIND_NONE);
}

INLINE void end_search(const Traversal *traversal, size_t ray) {
    traversal->stream->top[ray] = (uint32_t)ray * traversal->stacks.stride + 1;
}

INLINE Floats slot_row(const Traversal *traversal, size_t slot, size_t row) {
    return splat(traversal->stream->rows[row][slot].number);
}

INLINE Vecs slot_rows(const Traversal *traversal, size_t slot, size_t row) {
    return (Vecs){slot_row(traversal, slot, row), slot_row(traversal, slot, row + 1),
                  slot_row(traversal, slot, row + 2)};
}

INLINE Rays rays_in_slots(const RayStream *stream, Words slots) {
    Floats rows[6];
    for (size_t i = 0; i < 6; i++)
        rows[i] = (Floats)gather_words(&stream->rows[SLOT_ORIGIN + i]->word, slots);
    return (Rays){{rows[0], rows[1], rows[2]}, {rows[3], rows[4], rows[5]}};
}
