/* Takes rays of all directions through a BVH.
 *
 * A ray that traverses a BVH alone spends most of its time waiting: for its last step's result, for
 * memory, and after branches that no CPU can predict. So a stream of rays traverses together, one
 * step each in turn. A step tests one ray against a whole node or leaf and has no branch. Between
 * steps the rays are sorted into a list for each kind of step. Neighbours in a list do not depend
 * on each other, so the CPU overlaps them, and their memory can be fetched ahead of time. */
#pragma once

#include "kernel/traversal/candidates.h"
#include "kernel/traversal/curves.h"
#include "kernel/traversal/sdfs.h"
#include "kernel/traversal/slots.h"
#include "kernel/traversal/varying_fog.h"

enum { PREFETCH_AHEAD = 8, EARLY_LEAVES = 64 };

/* Steps that run a tape or a stream. They wait until no ray has another to take, so many share it.
 */
enum { SLOW_KINDS = 1 << KIND_SDF | 1 << KIND_FOG | 1 << KIND_CSG };

/* See csg/csg.h. There is no CSG among its operands, so this is no recursion. */
APART void visit_csgs(const Traversal *traversal);

INLINE void start_reach(const Traversal *traversal, uint32_t at, Vecs origin) {
    Floats reach = load(&traversal->queue->distance[traversal->first + at]);
    if (traversal->goal == FIND_NEAREST) {
        store(&traversal->stream->tie_base[at], tie_base(origin));
        reach = tie_reach(traversal->world, tie_base(origin), reach);
    }
    store(&traversal->stream->reach[at], reach);
}

/* For the other goals, the loose shapes have been tried already. */
INLINE void start_at_both_roots(const Traversal *traversal, uint32_t count) {
    RayStream *stream = traversal->stream;
    for (uint32_t ray = 0; ray < count; ray++) {
        if (traversal->goal == FIND_ALL) stream->lists[ray].count = 0;
        push_step(traversal, ray, traversal->top->root);
        push_step(traversal, ray, traversal->top->loose_root);
        stream->moved.ref[ray] = traversal->stacks.ref[--stream->top[ray]];
    }
}

/* A shadow ray may be blocked already, and most rays pass a small volume by. */
INLINE Mask needs_search(const Traversal *traversal, uint32_t at, Rays rays) {
    const RayQueue *queue = traversal->queue;
    if (traversal->goal == FIND_ANY)
        return of_kind(load_words(&queue->shape[traversal->first + at]), KIND_NONE);
    if (!is_in_fog(traversal)) return ~(Mask){0};
    Span span =
        span_in_volumes(traversal->world, rays, load(&queue->distance[traversal->first + at]));
    return span.enter * (1 - 16 * ROUNDING) <= span.leave;
}

INLINE void start_stream(const Traversal *traversal, uint32_t count) {
    RayStream *stream = traversal->stream;
    uint32_t started = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        Floats rows[SLOT_ROWS];
        Rays rays = load_rays(traversal->queue, traversal->first + at);
        uint32_t bits = bits_of(lanes_in_use(at, count) & needs_search(traversal, at, rays));
        if (!bits) continue;
        prepare_slots(traversal, rows, rays);
        start_reach(traversal, at, rays.origin);
        for (size_t row = 0; row < SLOT_ROWS; row++) store(&stream->rows[row][at], rows[row]);
        Words ray = lane_numbers() + at;
        store_words(&stream->top[at], ray * traversal->stacks.stride + 1);
        store_packed(&stream->moved.slot[started], ray, bits);
        store_words(&stream->moved.ref[started], splat_word(traversal->top->root));
        started += count_bits(bits);
    }
    stream->moved.count = started;
    if (traversal->goal == FIND_ALL || traversal->goal == FIND_CROSSINGS)
        start_at_both_roots(traversal, count);
}

/* Narrows the span to where the ray is between each child's two planes on this axis. */
INLINE void clip(const Traversal *traversal, size_t slot, const Cell *node, size_t axis,
                 Span *span) {
    Floats inverse = slot_row(traversal, slot, SLOT_INVERSE + axis),
           shift = slot_row(traversal, slot, SLOT_SHIFT + axis);
    size_t row = traversal->stream->rows[SLOT_NEAR_ROW + axis][slot].word;
    span->enter = maximum(span->enter, mul_add(load(node + row), inverse, shift));
    span->leave = minimum(span->leave, mul_add(load(node + (row ^ LANES)), inverse, shift));
}

/* Pushes the children that the ray meets, the nearest last. */
INLINE void visit_node(const Traversal *traversal, size_t slot, const Cell *node) {
    RayStream *stream = traversal->stream;
    Span span = {splat(0), splat(reach_in(traversal, slot))};
    for (size_t axis = 0; axis < 3; axis++) clip(traversal, slot, node, axis, &span);
    size_t ray = ray_in(traversal, slot);
    uint32_t top = stream->top[ray];
    stream->top[ray] =
        top + push_children(node, stream->rows[SLOT_ORDER][slot].word, span,
                            traversal->stacks.ref + top, traversal->stacks.distance + top);
}

INLINE const Cell *table_for(const Traversal *traversal, Kind kind, const Steps *steps, size_t i) {
    const FlatGeometry *geometry = geometry_in(traversal, steps->slot[i]);
    return (kind == KIND_NODE ? geometry->nodes : geometry->leaves) +
           (size_t)ref_index(steps->ref[i]) * LANES;
}

INLINE void prefetch_table(const Cell *table, size_t rows) {
    for (size_t cell = 0; cell < rows * LANES; cell += 64 / sizeof(Cell))
        __builtin_prefetch(table + cell);
}

/* Leaves of triangles are the largest tables, and the least likely to be in a cache. The first of
 * them can come while the nodes take their turn. */
INLINE void prefetch_early_leaves(const Traversal *traversal) {
    const Steps *steps = &traversal->stream->waiting[KIND_PAIR];
    for (uint32_t i = 0; i < steps->count && i < EARLY_LEAVES; i++) {
        const Cell *table = table_for(traversal, KIND_PAIR, steps, i);
        for (size_t cell = 0; cell < TABLE_ROWS[KIND_PAIR] * LANES; cell += 64 / sizeof(Cell))
            __builtin_prefetch(table + cell, 0, 2);
    }
}

INLINE void visit_tables(const Traversal *traversal, Kind kind) {
    const Steps *steps = &traversal->stream->waiting[kind];
    uint32_t count = steps->count, found = 0,
             prefetched = traversal->world->outgrows_cache ? count : 0;
    for (uint32_t i = 1; i < PREFETCH_AHEAD && i < prefetched; i++)
        prefetch_table(table_for(traversal, kind, steps, i), TABLE_ROWS[kind]);
    if (kind == KIND_NODE && prefetched) prefetch_early_leaves(traversal);
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < prefetched)
            prefetch_table(table_for(traversal, kind, steps, i + PREFETCH_AHEAD), TABLE_ROWS[kind]);
        Visit visit = {traversal, steps->slot[i], table_for(traversal, kind, steps, i)};
        if (kind == KIND_NODE) visit_node(traversal, visit.slot, visit.leaf);
        if (kind == KIND_PAIR || kind == KIND_MOVING_PAIR)
            found = visit_pairs(visit, kind == KIND_MOVING_PAIR, found);
        if (kind == KIND_SEGMENT) found = visit_segments(visit, found);
        if (kind == KIND_SOLID) found = visit_solids(visit, found);
        if (kind == KIND_SPHERE || kind == KIND_MOVING_SPHERE)
            found = visit_spheres(visit, kind == KIND_MOVING_SPHERE, found);
    }
    /* Short loops overlap better than one long one, in which each part waits for the last. */
    accept_candidates(traversal, found);
}

/* Few scenes have these, so one copy of their code serves all goals. */
APART void visit_segment_leaves(const Traversal *traversal) {
    visit_tables(traversal, KIND_SEGMENT);
}

APART void visit_moving_pair_leaves(const Traversal *traversal) {
    visit_tables(traversal, KIND_MOVING_PAIR);
}

/* Takes all the waiting steps of one kind. `kind` is a constant, so each kind gets its own loop. */
INLINE void take_steps(const Traversal *traversal, Kind kind) {
    RayStream *stream = traversal->stream;
    const Steps *steps = &stream->waiting[kind];
    if (steps->count == 0) return;
    /* The traversal's own address must not escape, or its constants would be lost. */
    Traversal copy = *traversal;
    if (kind == KIND_INSTANCE)
        enter_instances(&copy);
    else if (kind == KIND_SDF)
        visit_sdfs(&copy);
    else if (kind == KIND_CSG)
        visit_csgs(&copy);
    else if (kind == KIND_FOG)
        track_through_fog(&copy);
    else if (kind == KIND_SEGMENT)
        visit_segment_leaves(&copy);
    else if (kind == KIND_MOVING_PAIR)
        visit_moving_pair_leaves(&copy);
    else if (kind == KIND_EXIT)
        leave_instances(traversal);
    else
        visit_tables(traversal, kind);
    uint32_t moved = stream->moved.count, count = steps->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = steps->slot[i];
        stream->moved.slot[moved + i] = slot;
        stream->moved.ref[moved + i] =
            traversal->stacks.ref[--stream->top[ray_in(traversal, slot)]];
    }
    stream->moved.count = moved + count;
}

/* Sorts the rays that have moved by the kind of their next step. False if none has a quick one. */
INLINE bool sort_steps(RayStream *stream, uint32_t kinds) {
    uint32_t count = stream->moved.count, left = 0;
    for (; kinds; kinds &= kinds - 1) {
        uint32_t kind = (uint32_t)__builtin_ctz(kinds);
        Steps *steps = &stream->waiting[kind];
        bool is_slow = SLOW_KINDS >> kind & 1;
        uint32_t end = is_slow ? steps->count : 0;
        for (uint32_t at = 0; at < count; at += LANES) {
            Words refs = load_words(&stream->moved.ref[at]);
            uint32_t bits = bits_of(lanes_in_use(at, count) & of_kind(refs, kind));
            store_packed(&steps->slot[end], load_words(&stream->moved.slot[at]), bits);
            store_packed(&steps->ref[end], refs, bits);
            end += count_bits(bits);
        }
        steps->count = end;
        left += is_slow ? 0 : end;
    }
    stream->moved.count = 0;
    return left > 0;
}

/* False if there were none. Fog comes last, when the rays have found all its boundaries. */
INLINE bool take_slow_steps(const Traversal *traversal) {
    Steps *waiting = traversal->stream->waiting;
    if (waiting[KIND_SDF].count > 0) {
        take_steps(traversal, KIND_SDF);
        waiting[KIND_SDF].count = 0;
    } else if (traversal->nested && traversal->goal != FIND_CROSSINGS &&
               waiting[KIND_CSG].count > 0) {
        take_steps(traversal, KIND_CSG);
        waiting[KIND_CSG].count = 0;
    } else if (is_in_fog(traversal)) {
        take_steps(traversal, KIND_FOG);
        waiting[KIND_FOG].count = 0;
    }
    return traversal->stream->moved.count > 0;
}

INLINE void take_quick_steps(const Traversal *traversal) {
    uint32_t kinds = traversal->world->kinds;
    if (!traversal->nested) kinds &= ~(1U << KIND_INSTANCE | 1U << KIND_EXIT);
    while (sort_steps(traversal->stream, kinds)) {
        take_steps(traversal, KIND_NODE);
        take_steps(traversal, KIND_SPHERE);
        take_steps(traversal, KIND_MOVING_SPHERE);
        take_steps(traversal, KIND_PAIR);
        take_steps(traversal, KIND_SOLID);
        take_steps(traversal, KIND_SEGMENT);
        take_steps(traversal, KIND_MOVING_PAIR);
        if (traversal->nested) take_steps(traversal, KIND_INSTANCE);
        if (traversal->nested) take_steps(traversal, KIND_EXIT);
    }
}

INLINE Traversal traversal_of(Goal goal, bool nested, const FlatWorld *world, RayStream *stream,
                              RayQueue *queue, uint32_t first) {
    return (Traversal){goal,   nested,
                       world,  goal >= FIND_FOG_HIT ? world->fog : world->top,
                       stream, stream_stacks(stream, world),
                       queue,  first};
}

/* At the bottom of each stack lies the end of the traversal, too near ever to be dropped. */
INLINE void start_stacks(const Traversal *traversal, uint32_t count) {
    for (size_t ray = 0; ray < STREAM_RAYS && ray < count; ray++) {
        traversal->stacks.ref[ray * traversal->stacks.stride] = NO_SHAPE;
        traversal->stacks.distance[ray * traversal->stacks.stride] = 0;
        if (traversal->nested) traversal->stream->geometry[ray] = traversal->top;
    }
}

/* For the rays from `first` up to `end`. */
INLINE void traverse_bvh(Goal goal, bool nested, const FlatWorld *world, RayStream *stream,
                         RayQueue *queue, uint32_t first, uint32_t end) {
    Traversal traversal = traversal_of(goal, nested, world, stream, queue, first);
    start_stacks(&traversal, end - first);
    for (; traversal.first < end; traversal.first += STREAM_RAYS) {
        start_stream(&traversal,
                     end - traversal.first < STREAM_RAYS ? end - traversal.first : STREAM_RAYS);
        do take_quick_steps(&traversal);
        while (take_slow_steps(&traversal));
    }
}
