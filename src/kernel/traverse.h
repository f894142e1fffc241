/* Finds the nearest hit of each ray.
 *
 * A ray that walks a tree alone spends most of its time waiting: for its last step's result, for
 * memory, and after branches that no CPU can predict. So a flock of rays walks together, one step
 * each in turn. A step tests one ray against a whole node or leaf and has no branch. Between
 * steps the rays are sorted into a list for each kind of step. Neighbours in a list do not depend
 * on each other, so the CPU overlaps them, and their memory can be fetched ahead of time. */
#pragma once

#include "kernel/paths.h"
#include <float.h>
#include <stddef.h>

enum { FLOCK = 256, FLOCK_ROOM = FLOCK + 16, PREFETCH_AHEAD = 8 };

/* Rays, by their number in the flock, and what each visits next. */
typedef struct {
    uint32_t ray[FLOCK_ROOM];
    Ref ref[FLOCK_ROOM];
    uint32_t count;
} Steps;

/* The hits that one turn's leaf steps have found. Each may be its ray's nearest so far. */
typedef struct {
    uint32_t ray[FLOCK_ROOM * LANES];
    float distance[FLOCK_ROOM * LANES];
    Ref shape[FLOCK_ROOM * LANES];
} Candidates;

typedef struct {
    /* A ray reaches the plane at p on an axis after p * inverse + shift. */
    float inverse[3][FLOCK_ROOM], shift[3][FLOCK_ROOM];
    uint32_t near_row[3][FLOCK_ROOM]; /* where in a node the planes that it meets first are */
    uint32_t order_shift[FLOCK_ROOM]; /* where in NODE_ORDER its octant is */
    uint32_t top[FLOCK_ROOM];         /* of its stack */
    Steps waiting[STEP_DONE], moved;
    Candidates candidates;
} Flock;

/* The rays' stacks, end to end: what each has yet to visit, and how far off that begins. */
typedef struct {
    Ref *ref;
    float *distance;
    uint32_t stride;
} Stacks;

typedef struct {
    const FlatWorld *world;
    Flock *flock;
    Stacks stacks;
    PathQueue *queue;
    uint32_t first; /* the path whose ray is number 0 of the flock */
} Walk;

/* Leaves room for a packed store. An odd number of cache lines spreads the stacks over the cache.
 */
INLINE uint32_t stack_stride(const FlatWorld *world) {
    return ((world->stack_size + LANES + 15) / 16 | 1) * 16;
}

/* Returns 1 in the lanes whose ray runs backward on this axis. */
INLINE Words prepare_axis(Flock *flock, uint32_t at, uint32_t axis, Floats origin,
                          Floats direction) {
    /* A finite inverse keeps 0 * infinity, a NaN, out of the box test. */
    Floats inverse = times_sign(1 / maximum(absolute(direction), splat(1e-18F)), direction);
    Words backward = (Words)direction >> 31;
    store(&flock->inverse[axis][at], inverse);
    store(&flock->shift[axis][at], -origin * inverse);
    store_words(&flock->near_row[axis][at], (2 * axis + backward) * LANES);
    return backward;
}

INLINE void start_flock(const Walk *walk, uint32_t count) {
    Flock *flock = walk->flock;
    for (uint32_t at = 0; at < count; at += LANES) {
        Rays rays = load_rays(walk->queue, walk->first + at);
        Hits hits = hit_vast_shapes(walk->world, rays);
        store(&walk->queue->hit_distance[walk->first + at], hits.distance);
        store_words(&walk->queue->hit_shape[walk->first + at], hits.shape);
        Words octant = prepare_axis(flock, at, 0, rays.origin.x, rays.direction.x) |
                       prepare_axis(flock, at, 1, rays.origin.y, rays.direction.y) << 1 |
                       prepare_axis(flock, at, 2, rays.origin.z, rays.direction.z) << 2;
        Words ray = lane_numbers() + at;
        store_words(&flock->order_shift[at], 4 * octant);
        store_words(&flock->top[at], ray * walk->stacks.stride + 1);
        store_words(&flock->moved.ray[at], ray);
        store_words(&flock->moved.ref[at], splat_word(walk->world->root));
    }
    flock->moved.count = count;
}

INLINE Floats row_of(const Cell *table, size_t row) { return load(table + row * LANES); }

/* Narrows near..far to where the ray is between each child's two planes on this axis. */
INLINE void clip(const Flock *flock, size_t ray, const Cell *node, int axis, Floats *near,
                 Floats *far) {
    Floats inverse = splat(flock->inverse[axis][ray]), shift = splat(flock->shift[axis][ray]);
    size_t row = flock->near_row[axis][ray];
    *near = maximum(*near, mul_add(load(node + row), inverse, shift));
    *far = minimum(*far, mul_add(load(node + (row ^ LANES)), inverse, shift));
}

/* Pushes the children that the ray meets, the nearest last. */
INLINE void visit_node(const Walk *walk, size_t ray, const Cell *node) {
    Flock *flock = walk->flock;
    Floats near = splat(0), far = splat(walk->queue->hit_distance[walk->first + ray]);
    clip(flock, ray, node, 0, &near, &far);
    clip(flock, ray, node, 1, &near, &far);
    clip(flock, ray, node, 2, &near, &far);
    Words order = (Words)row_of(node, NODE_ORDER) >> splat_word(flock->order_shift[ray]);
    /* Shortened by its rounding error, so that a ray that grazes a box still enters it. */
    Words entry = permute((Words)(near * (1 - 8 * ROUNDING)), order);
    uint32_t met = bits_at_most((Floats)entry, (Floats)permute((Words)far, order));
    uint32_t top = flock->top[ray];
    store_packed(walk->stacks.ref + top, permute((Words)row_of(node, NODE_CHILD), order), met);
    store_packed(walk->stacks.distance + top, entry, met);
    flock->top[ray] = top + count_bits(met);
}

INLINE Vecs splat_path3(PathFloats from[3], size_t path) {
    return (Vecs){splat(from[0][path]), splat(from[1][path]), splat(from[2][path])};
}

/* Adds the leaf's hits to the `found` candidates, and returns how many there are then. */
INLINE uint32_t visit_spheres(const Walk *walk, uint32_t ray, const Cell *leaf, uint32_t found) {
    size_t path = walk->first + ray;
    Rays same = {splat_path3(walk->queue->origin, path), splat_path3(walk->queue->direction, path)};
    Vecs centers = {row_of(leaf, SPHERES_X), row_of(leaf, SPHERES_Y), row_of(leaf, SPHERES_Z)};
    Floats distances = sphere_distance(same, centers, row_of(leaf, SPHERES_RADIUS_SQUARED));
    uint32_t hit = bits_at_most(splat(FLT_MIN), distances);
    Candidates *candidates = &walk->flock->candidates;
    store_words(&candidates->ray[found], splat_word(ray));
    store_packed(&candidates->distance[found], (Words)distances, hit);
    store_packed(&candidates->shape[found], (Words)row_of(leaf, SPHERES_SHAPE), hit);
    return found + count_bits(hit);
}

/* Orders hits by distance and then by shape, so that a tie does not depend on the tree. */
INLINE uint64_t hit_rank(float distance, Ref shape) {
    return (uint64_t)(Cell){.number = distance}.word << 32 | shape;
}

INLINE void keep_nearer(PathQueue *queue, size_t path, uint64_t rank) {
    uint64_t best = hit_rank(queue->hit_distance[path], queue->hit_shape[path]);
    best = rank < best ? rank : best;
    queue->hit_shape[path] = (Ref)best;
    queue->hit_distance[path] = (Cell){.word = (uint32_t)(best >> 32)}.number;
}

/* Drops what begins beyond `reach` from the top LANES entries of the ray's stack. What stays lower
 * down costs at most a wasted step. */
INLINE void drop_hidden(const Walk *walk, uint32_t ray, float reach) {
    uint32_t top = walk->flock->top[ray], size = top - ray * walk->stacks.stride;
    uint32_t count = size < LANES ? size : LANES, from = top - count;
    Floats distances = load(walk->stacks.distance + from);
    uint32_t kept = bits_at_most(distances, splat(reach)) & ((1U << count) - 1);
    store_packed(walk->stacks.ref + from, load_words(walk->stacks.ref + from), kept);
    store_packed(walk->stacks.distance + from, (Words)distances, kept);
    walk->flock->top[ray] = from + count_bits(kept);
}

INLINE void accept_candidates(const Walk *walk, uint32_t found) {
    const Candidates *candidates = &walk->flock->candidates;
    for (uint32_t i = 0; i < found; i++) {
        uint32_t ray = candidates->ray[i];
        keep_nearer(walk->queue, walk->first + ray,
                    hit_rank(candidates->distance[i], candidates->shape[i]));
        drop_hidden(walk, ray, candidates->distance[i]);
    }
}

INLINE const Cell *table_at(const Cell *tables, size_t rows, Ref ref) {
    return tables + ref_index(ref) * rows * LANES;
}

INLINE void prefetch_table(const Cell *table, size_t rows) {
    for (size_t cell = 0; cell < rows * LANES; cell += 64 / sizeof(Cell))
        __builtin_prefetch(table + cell);
}

/* Takes all the waiting steps of one kind. `kind` is a constant, so each kind gets its own loop. */
INLINE void take_steps(const Walk *walk, StepKind kind, const Cell *tables, size_t rows) {
    Flock *flock = walk->flock;
    const Steps *steps = &flock->waiting[kind];
    uint32_t count = steps->count, found = 0, prefetched = walk->world->outgrows_cache ? count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < prefetched)
            prefetch_table(table_at(tables, rows, steps->ref[i + PREFETCH_AHEAD]), rows);
        const Cell *table = table_at(tables, rows, steps->ref[i]);
        if (kind == STEP_NODE) visit_node(walk, steps->ray[i], table);
        if (kind == STEP_SPHERES) found = visit_spheres(walk, steps->ray[i], table, found);
    }
    /* Short loops overlap better than one long one, in which each part waits for the last. */
    accept_candidates(walk, found);
    uint32_t moved = flock->moved.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t ray = steps->ray[i];
        flock->moved.ray[moved + i] = ray;
        flock->moved.ref[moved + i] = walk->stacks.ref[--flock->top[ray]];
    }
    flock->moved.count = moved + count;
}

/* Sorts the rays that have moved by the kind of their next step. False if all are done. */
INLINE bool sort_steps(Flock *flock) {
    uint32_t count = flock->moved.count, left = 0;
    for (uint32_t kind = 0; kind < STEP_DONE; kind++) {
        Steps *steps = &flock->waiting[kind];
        uint32_t end = 0;
        for (uint32_t at = 0; at < count; at += LANES) {
            Words refs = load_words(&flock->moved.ref[at]);
            uint32_t bits = bits_of(lanes_in_use(at, count) & of_kind(refs, kind));
            store_packed(&steps->ray[end], load_words(&flock->moved.ray[at]), bits);
            store_packed(&steps->ref[end], refs, bits);
            end += count_bits(bits);
        }
        left += steps->count = end;
    }
    flock->moved.count = 0;
    return left > 0;
}

/* Fills in the hit of every path in the queue. */
static void find_hits(const FlatWorld *world, Flock *flock, Stacks stacks, PathQueue *queue) {
    /* At the bottom of each stack lies STEP_DONE, too near ever to be dropped. */
    for (size_t ray = 0; ray < FLOCK && ray < queue->count; ray++) {
        stacks.ref[ray * stacks.stride] = ref_make(STEP_DONE, 0);
        stacks.distance[ray * stacks.stride] = 0;
    }
    for (uint32_t first = 0; first < queue->count; first += FLOCK) {
        Walk walk = {world, flock, stacks, queue, first};
        start_flock(&walk, queue->count - first < FLOCK ? queue->count - first : FLOCK);
        while (sort_steps(flock)) {
            take_steps(&walk, STEP_NODE, world->nodes, NODE_ROWS);
            take_steps(&walk, STEP_SPHERES, world->sphere_leaves, SPHERES_ROWS);
        }
    }
}
