/* The state of the rays that walk a tree together. walk.h says why they do. */
#pragma once

#include "kernel/rays.h"
#include "kernel/shapes/marchers.h"

/* A ray has a slot for each level of instances: its number, plus FLOCK for each that it is in. So
 * leaving an instance undoes nothing. */
enum { FLOCK = POOL, FLOCK_ROOM = FLOCK + 16, SLOTS = FLOCK * (MAX_LEVELS + 1) + 16 };

/* What a slot holds: a ray in the space of one model, in the forms that the tests want. */
enum {
    AIM_INVERSE = 0, /* it reaches the plane at p on an axis after p * inverse + shift */
    AIM_SHIFT = 3,
    AIM_NEAR_ROW = 6, /* where in a node the planes that it meets first are */
    AIM_ORDER = 9,    /* where in NODE_ORDER its octant is */
    AIM_ORIGIN,
    AIM_DIRECTION = AIM_ORIGIN + 3,
    AIM_SLOWNESS = AIM_DIRECTION + 3, /* 1 over the squared length of the direction */
    AIM_MAIN_AXIS,                    /* this and the shears are only for triangles */
    AIM_SHEAR_X,
    AIM_SHEAR_Y,
    AIM_ROWS
};

/* Rays, by their slot, and what each visits next. */
typedef struct {
    uint32_t slot[FLOCK_ROOM];
    Ref ref[FLOCK_ROOM];
    _Alignas(64) uint32_t count;
} Steps;

/* The hits that one turn's leaf steps have found. Each may be its ray's nearest so far. */
typedef struct {
    uint32_t slot[2 * FLOCK_ROOM * LANES];
    float distance[2 * FLOCK_ROOM * LANES];
    Ref shape[2 * FLOCK_ROOM * LANES];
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

enum { MAX_CROSSINGS = 255, TRACKER_ROWS = 14 };

/* Where a ray crosses the boundary of the volume that it is looking at. */
typedef struct {
    int32_t winding; /* the times that it goes out, less those that it goes in, however far off */
    uint32_t count, passed;
    float distances[MAX_CROSSINGS]; /* see fog.h; in order, and negative where it goes in */
} Crossings;

/* Rays that go on behind a surface with an alpha; see alpha.h. */
typedef struct {
    RayQueue rays;
    PathWords source;      /* the ray that each stands in for */
    PathFloats travelled;  /* from that one's origin to its own */
    PathFloats reach;      /* how much farther it may go */
    PathFloats clarity;    /* the share of light that has got through so far */
    PathWords first_reach; /* the bits of each source's distance before the search */
    PathFloats tint[3];    /* for each source, from the panes that it has passed */
} Passers;

typedef struct {
    Cell aim[AIM_ROWS][SLOTS];
    const FlatModel *model[SLOTS];
    uint32_t instance[SLOTS];
    uint32_t top[FLOCK_ROOM]; /* of each ray's stack */
    Steps waiting[KIND_NONE], moved;
    Candidates candidates;
    Crossings crossings[FLOCK];
    March march;
    Registers registers;                         /* for all the thread's tapes */
    _Alignas(64) PoolRow trackers[TRACKER_ROWS]; /* see varying_fog.h */
    RayQueue inner;                              /* see ways.h */
    Passers passers;
    _Alignas(64) uint32_t stacks[]; /* see Stacks */
} Flock;

/* The rays' stacks, end to end: what each has yet to visit, and how far off that begins. */
typedef struct {
    Ref *ref;
    float *distance;
    uint32_t stride;
} Stacks;

/* Leaves room for a packed store. An odd number of lines spreads the stacks over the cache. */
INLINE uint32_t stack_stride(const FlatWorld *world) {
    return ((world->stack_size + LANES + 15) / 16 | 1) * 16;
}

static inline size_t flock_size(const FlatWorld *world) {
    return sizeof(Flock) + sizeof(uint32_t) * 2 * FLOCK * stack_stride(world);
}

INLINE Stacks flock_stacks(Flock *flock, const FlatWorld *world) {
    uint32_t stride = stack_stride(world);
    return (Stacks){flock->stacks, (float *)(flock->stacks + (size_t)FLOCK * stride), stride};
}

typedef enum {
    FIND_NEAREST,
    FIND_ANY,       /* for a shadow ray */
    FIND_FOG_HIT,   /* where the ray's stamina runs out */
    FIND_FOG_DEPTH, /* only takes from its stamina */
} Goal;

/* `goal` and `nested` are constants wherever it counts, so each case gets code of its own. */
typedef struct {
    Goal goal;
    bool nested; /* there are instances */
    const FlatWorld *world;
    const FlatModel *top;
    Flock *flock;
    Stacks stacks;
    RayQueue *queue;
    uint32_t first; /* the queue's ray that is number 0 of the flock */
} Walk;

INLINE bool is_in_fog(const Walk *walk) { return walk->goal >= FIND_FOG_HIT; }
INLINE size_t ray_in(const Walk *walk, size_t slot) { return walk->nested ? slot % FLOCK : slot; }

INLINE const FlatModel *model_in(const Walk *walk, size_t slot) {
    return walk->nested ? walk->flock->model[slot] : walk->top;
}

/* To know whether a ray starts inside a volume, all its crossings must be counted. */
INLINE float reach_in(const Walk *walk, size_t slot) {
    if (is_in_fog(walk) && slot >= FLOCK) return 1e30F;
    return walk->queue->distance[walk->first + ray_in(walk, slot)];
}

INLINE void push_step(const Walk *walk, size_t ray, Ref ref) {
    uint32_t top = walk->flock->top[ray];
    walk->stacks.ref[top] = ref;
    walk->stacks.distance[top] = 0;
    walk->flock->top[ray] = top + (ref_kind(ref) != KIND_NONE);
}

INLINE Floats aim_of(const Walk *walk, size_t slot, size_t row) {
    return splat(walk->flock->aim[row][slot].number);
}

INLINE Vecs aim3_of(const Walk *walk, size_t slot, size_t row) {
    return (Vecs){aim_of(walk, slot, row), aim_of(walk, slot, row + 1),
                  aim_of(walk, slot, row + 2)};
}

INLINE Rays rays_in_slots(const Flock *flock, Words slots) {
    Floats rows[6];
    for (size_t i = 0; i < 6; i++)
        rows[i] = (Floats)gather_words(&flock->aim[AIM_ORIGIN + i]->word, slots);
    return (Rays){{rows[0], rows[1], rows[2]}, {rows[3], rows[4], rows[5]}};
}
