/* A chain's value at many points. Each point is put on the lists of the solids that count in its
 * cell. Then the solids take turns, in the chain's order, and each runs its tape on its list. */
#pragma once

#include "kernel/flat/field.h"
#include "kernel/lanes/pool.h"
#include "kernel/textures/tape.h"

/* Up to POOL points in the formula's coordinates, each with the chain's value so far. */
typedef struct {
    _Alignas(64) float points[POOL][4];
    uint32_t heads[MAX_LINKS + 16]; /* for each link, its last entry; 0 for none */
    struct {
        uint16_t point, previous;
    } entries[MAX_LINKS + 1];
    uint32_t entry_count;
} ChainLists;

INLINE Words chain_cell_at(const FlatChain *chain, Vecs points) {
    Floats index = splat(0);
    for (size_t axis = 3; axis-- > 0;) {
        Floats along = (component(points, axis) - chain->low[axis]) * chain->scales[axis];
        index = mul_add(index, splat(chain->counts[axis]),
                        round_down(clamp(along, splat(0), splat(chain->counts[axis] - 1))));
    }
    return to_words(index);
}

/* The operands are in the order that treats NaN as a script's min and max do. */
INLINE Floats joined(const FlatLink *link, Floats so_far, Floats value) {
    Floats least = minimum(value, so_far);
    if (link->radius == 0) return least;
    Floats overlap = maximum(splat(0), link->radius - absolute(so_far - value));
    return mul_add(overlap * overlap, splat(-link->curvature), least);
}

/* For up to a block of the points on a link's list. Returns the entry with which that goes on. */
INLINE uint32_t run_link(const FlatChain *chain, const FlatLink *link, Registers *registers,
                         ChainLists *lists, uint32_t entry) {
    float *points[TAPE_POINTS + LANES];
    Floats so_far[TAPE_VECTORS];
    uint32_t count = 0;
    for (; entry && count < TAPE_POINTS; entry = lists->entries[entry].previous)
        points[count++] = lists->points[lists->entries[entry].point];
    for (uint32_t lane = 0; lane < LANES; lane++) points[count + lane] = points[0];
    for (uint32_t at = 0; at < count; at += LANES) {
        Places places;
        for (uint32_t lane = 0; lane < LANES; lane++) places.at[lane] = points[at + lane];
        Floats4 gathered = gather4(&places, 0);
        set_inputs(registers, RT_INPUT_X, at / LANES, first_three(gathered));
        so_far[at / LANES] = gathered.w;
    }
    run_tape(link->tape, registers, count);
    for (uint32_t at = 0; at < count; at += LANES) {
        Floats value = joined(link, so_far[at / LANES],
                              chain->sign * tape_result(link->tape, registers, at / LANES).x);
        for (uint32_t lane = 0; lane < LANES; lane++) points[at + lane][3] = value[lane];
    }
    return entry;
}

/* Leaves the lists empty. */
APART void run_links(const FlatChain *chain, Registers *registers, ChainLists *lists) {
    for (uint32_t at = 0; at < chain->count; at += LANES) {
        for (uint32_t bits = bits_of(load_words(&lists->heads[at]) != 0); bits; bits &= bits - 1) {
            uint32_t link = at + (uint32_t)__builtin_ctz(bits);
            for (uint32_t entry = lists->heads[link]; entry;)
                entry = run_link(chain, &chain->links[link], registers, lists, entry);
        }
        store_words(&lists->heads[at], splat_word(0));
    }
    lists->entry_count = 0;
}

INLINE void list_point(const FlatChain *chain, Registers *registers, ChainLists *lists,
                       uint32_t point, uint32_t cell) {
    uint32_t from = chain->starts[cell], end = chain->starts[cell + 1];
    if (lists->entry_count + end - from > MAX_LINKS) run_links(chain, registers, lists);
    uint32_t entry = lists->entry_count;
    for (; from < end; from++) {
        uint32_t *head = &lists->heads[chain->lists[from]];
        lists->entries[++entry].point = (uint16_t)point;
        lists->entries[entry].previous = (uint16_t)*head;
        *head = entry;
    }
    lists->entry_count = entry;
}

/* At up to POOL points in the formula's coordinates, which lie side by side in vectors. */
APART void chain_values(const FlatChain *chain, Registers *registers, const Vecs *points,
                        uint32_t count, Floats *values) {
    ChainLists lists;
    memset(lists.heads, 0, (chain->count + LANES) * sizeof *lists.heads);
    lists.entry_count = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        const Vecs *p = &points[at / LANES];
        Words cells = chain_cell_at(chain, *p);
        for (uint32_t lane = 0; lane < LANES && at + lane < count; lane++) {
            memcpy(lists.points[at + lane], (float[]){p->x[lane], p->y[lane], p->z[lane], 1e30F},
                   sizeof *lists.points);
            list_point(chain, registers, &lists, at + lane, cells[lane]);
        }
    }
    run_links(chain, registers, &lists);
    for (uint32_t at = 0; at < count; at += LANES) {
        Floats value = gather_floats(&lists.points[at][3],
                                     4 * lane_numbers() & (Words)lanes_in_use(at, count));
        values[at / LANES] = chain->sign * minimum(splat(chain->cap), value);
    }
}
