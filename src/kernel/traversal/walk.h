/* Takes rays of all directions through a tree.
 *
 * A ray that walks a tree alone spends most of its time waiting: for its last step's result, for
 * memory, and after branches that no CPU can predict. So a flock of rays walks together, one step
 * each in turn. A step tests one ray against a whole node or leaf and has no branch. Between
 * steps the rays are sorted into a list for each kind of step. Neighbours in a list do not depend
 * on each other, so the CPU overlaps them, and their memory can be fetched ahead of time. */
#pragma once

#include "kernel/traversal/aim.h"
#include "kernel/traversal/candidates.h"
#include "kernel/traversal/leaves.h"
#include "kernel/traversal/sdfs.h"
#include "kernel/traversal/varying_fog.h"

enum { PREFETCH_AHEAD = 8 };

/* Steps that run a tape. They wait until no ray has another to take, so many share a run. */
enum { SLOW_KINDS = 1 << KIND_SDF | 1 << KIND_FOG };

INLINE void start_flock(const Walk *walk, uint32_t count) {
    Flock *flock = walk->flock;
    for (uint32_t at = 0; at < count; at += LANES) {
        Floats aim[AIM_ROWS];
        take_aim(walk, aim, load_rays(walk->queue, walk->first + at));
        for (size_t row = 0; row < AIM_ROWS; row++) store(&flock->aim[row][at], aim[row]);
        Words ray = lane_numbers() + at, root = splat_word(walk->top->root);
        if (walk->goal == FIND_ANY) {
            Mask open = of_kind(load_words(&walk->queue->shape[walk->first + at]), KIND_NONE);
            root = choose_words(open, root, splat_word(NO_SHAPE));
        }
        store_words(&flock->top[at], ray * walk->stacks.stride + 1);
        store_words(&flock->moved.slot[at], ray);
        store_words(&flock->moved.ref[at], root);
    }
    flock->moved.count = count;
}

/* Narrows the span to where the ray is between each child's two planes on this axis. */
INLINE void clip(const Walk *walk, size_t slot, const Cell *node, size_t axis, Span *span) {
    Floats inverse = aim_of(walk, slot, AIM_INVERSE + axis),
           shift = aim_of(walk, slot, AIM_SHIFT + axis);
    size_t row = walk->flock->aim[AIM_NEAR_ROW + axis][slot].word;
    span->enter = maximum(span->enter, mul_add(load(node + row), inverse, shift));
    span->leave = minimum(span->leave, mul_add(load(node + (row ^ LANES)), inverse, shift));
}

/* Pushes the children that the ray meets, the nearest last. */
INLINE void visit_node(const Walk *walk, size_t slot, const Cell *node) {
    Flock *flock = walk->flock;
    Span span = {splat(0), splat(reach_in(walk, slot))};
    for (size_t axis = 0; axis < 3; axis++) clip(walk, slot, node, axis, &span);
    size_t ray = ray_in(walk, slot);
    uint32_t top = flock->top[ray];
    flock->top[ray] = top + push_children(node, flock->aim[AIM_ORDER][slot].word, span,
                                          walk->stacks.ref + top, walk->stacks.distance + top);
}

INLINE const Cell *table_for(const Walk *walk, Kind kind, const Steps *steps, size_t i) {
    const FlatModel *model = model_in(walk, steps->slot[i]);
    return (kind == KIND_NODE ? model->nodes : model->leaves) +
           (size_t)ref_index(steps->ref[i]) * LANES;
}

INLINE void prefetch_table(const Cell *table, size_t rows) {
    for (size_t cell = 0; cell < rows * LANES; cell += 64 / sizeof(Cell))
        __builtin_prefetch(table + cell);
}

INLINE void visit_tables(const Walk *walk, Kind kind) {
    const Steps *steps = &walk->flock->waiting[kind];
    uint32_t count = steps->count, found = 0, prefetched = walk->world->outgrows_cache ? count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < prefetched)
            prefetch_table(table_for(walk, kind, steps, i + PREFETCH_AHEAD), TABLE_ROWS[kind]);
        Visit visit = {walk, steps->slot[i], table_for(walk, kind, steps, i)};
        if (kind == KIND_NODE) visit_node(walk, visit.slot, visit.leaf);
        if (kind == KIND_PAIR) found = visit_pairs(visit, found);
        if (kind == KIND_SOLID) found = visit_solids(visit, found);
        if (kind == KIND_SPHERE || kind == KIND_MOVING_SPHERE)
            found = visit_spheres(visit, kind == KIND_MOVING_SPHERE, found);
    }
    /* Short loops overlap better than one long one, in which each part waits for the last. */
    accept_candidates(walk, found);
}

/* Takes all the waiting steps of one kind. `kind` is a constant, so each kind gets its own loop. */
INLINE void take_steps(const Walk *walk, Kind kind) {
    Flock *flock = walk->flock;
    const Steps *steps = &flock->waiting[kind];
    if (steps->count == 0) return;
    /* The walk's own address must not escape, or its constants would be lost. */
    Walk copy = *walk;
    if (kind == KIND_INSTANCE)
        enter_instances(&copy);
    else if (kind == KIND_SDF)
        visit_sdfs(&copy);
    else if (kind == KIND_FOG)
        track_through_fog(&copy);
    else if (kind == KIND_EXIT)
        leave_instances(walk);
    else
        visit_tables(walk, kind);
    uint32_t moved = flock->moved.count, count = steps->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = steps->slot[i];
        flock->moved.slot[moved + i] = slot;
        flock->moved.ref[moved + i] = walk->stacks.ref[--flock->top[ray_in(walk, slot)]];
    }
    flock->moved.count = moved + count;
}

/* Sorts the rays that have moved by the kind of their next step. False if none has a quick one. */
INLINE bool sort_steps(Flock *flock, uint32_t kinds) {
    uint32_t count = flock->moved.count, left = 0;
    for (; kinds; kinds &= kinds - 1) {
        uint32_t kind = (uint32_t)__builtin_ctz(kinds);
        Steps *steps = &flock->waiting[kind];
        bool is_slow = SLOW_KINDS >> kind & 1;
        uint32_t end = is_slow ? steps->count : 0;
        for (uint32_t at = 0; at < count; at += LANES) {
            Words refs = load_words(&flock->moved.ref[at]);
            uint32_t bits = bits_of(lanes_in_use(at, count) & of_kind(refs, kind));
            store_packed(&steps->slot[end], load_words(&flock->moved.slot[at]), bits);
            store_packed(&steps->ref[end], refs, bits);
            end += count_bits(bits);
        }
        steps->count = end;
        left += is_slow ? 0 : end;
    }
    flock->moved.count = 0;
    return left > 0;
}

/* False if there were none. Fog comes last, when the rays have found all its boundaries. */
INLINE bool take_slow_steps(const Walk *walk) {
    Steps *waiting = walk->flock->waiting;
    if (waiting[KIND_SDF].count > 0) {
        take_steps(walk, KIND_SDF);
        waiting[KIND_SDF].count = 0;
    } else if (is_in_fog(walk)) {
        take_steps(walk, KIND_FOG);
        waiting[KIND_FOG].count = 0;
    }
    return walk->flock->moved.count > 0;
}

INLINE void take_quick_steps(const Walk *walk) {
    uint32_t kinds = walk->world->kinds & ((1U << KIND_NONE) - 1); /* the other bits are no steps */
    if (!walk->nested) kinds &= ~(1U << KIND_INSTANCE | 1U << KIND_EXIT);
    while (sort_steps(walk->flock, kinds)) {
        take_steps(walk, KIND_NODE);
        take_steps(walk, KIND_SPHERE);
        take_steps(walk, KIND_MOVING_SPHERE);
        take_steps(walk, KIND_PAIR);
        take_steps(walk, KIND_SOLID);
        if (walk->nested) take_steps(walk, KIND_INSTANCE);
        if (walk->nested) take_steps(walk, KIND_EXIT);
    }
}

/* For the rays from `first` up to `end`. */
INLINE void walk_tree(Goal goal, bool nested, const FlatWorld *world, Flock *flock, RayQueue *queue,
                      uint32_t first, uint32_t end) {
    Walk walk = {goal,  nested,
                 world, goal >= FIND_FOG_HIT ? world->fog : world->top,
                 flock, flock_stacks(flock, world),
                 queue, first};
    /* At the bottom of each stack lies the end of the walk, too near ever to be dropped. */
    for (size_t ray = 0; ray < FLOCK && ray < end - first; ray++) {
        walk.stacks.ref[ray * walk.stacks.stride] = NO_SHAPE;
        walk.stacks.distance[ray * walk.stacks.stride] = 0;
        if (nested) flock->model[ray] = walk.top;
    }
    for (; walk.first < end; walk.first += FLOCK) {
        start_flock(&walk, end - walk.first < FLOCK ? end - walk.first : FLOCK);
        do take_quick_steps(&walk);
        while (take_slow_steps(&walk));
    }
}
