/* A chain's value at many points. Each point gets an entry for each solid that counts in its cell.
 * The entries of a family go through its tape together, each with its own solid's constants. Then
 * each point joins its values, in the chain's order. */
#pragma once

#include "kernel/flat/field.h"
#include "kernel/lanes/pool.h"
#include "kernel/textures/tape.h"

/* For up to POOL points in the formula's coordinates. */
typedef struct {
    _Alignas(64) float points[POOL][4];
    uint32_t firsts[POOL + 1 + 16];   /* each point's first entry, and then their end */
    uint32_t entries[MAX_LINKS + 16]; /* point << 16 | link */
    float values[MAX_LINKS + 16];
} ChainEntries;

INLINE Words chain_cell_at(const FlatChain *chain, Vecs points) {
    Floats index = splat(0);
    for (size_t axis = 3; axis-- > 0;) {
        Floats along = (component(points, axis) - chain->low[axis]) * chain->scales[axis];
        index = mul_add(index, splat(chain->counts[axis]),
                        round_down(clamp(along, splat(0), splat(chain->counts[axis] - 1))));
    }
    return to_words(index);
}

/* For a block of entries of one family. `values` must have room for a whole last vector. */
APART void run_family(const FlatChain *chain, const FlatFamily *family, Registers *registers,
                      const ChainEntries *all, const uint32_t *entries, uint32_t count,
                      float *values) {
    Floats constants[1 + MOST_OWN_CONSTANTS][TAPE_VECTORS];
    for (uint32_t at = 0, v = 0; at < count; at += LANES, v++) {
        Words entry = load_words(&entries[at]) & (Words)lanes_in_use(at, count);
        Places points = places_in(all->points, sizeof *all->points, entry >> 16),
               links = places_in(chain->links, sizeof *chain->links, entry & 0xFFFF);
        set_inputs(registers, RT_INPUT_X, v, first_three(gather4(&points, 0)));
        for (uint32_t i = 0; i < family->own_constants; i += 4) {
            Floats4 four = gather4(&links, offsetof(FlatLink, constants) + i * sizeof(float));
            constants[i][v] = four.x;
            constants[i + 1][v] = four.y;
            constants[i + 2][v] = four.z;
            constants[i + 3][v] = four.w;
        }
        constants[family->own_constants][v] = splat(1);
    }
    FlatTape tape = *family->tape;
    if (family->own_constants) tape.constants = (void *)constants;
    run_tape(&tape, registers, count);
    for (uint32_t at = 0; at < count; at += LANES)
        store(&values[at], chain->sign * tape_result(&tape, registers, at / LANES).x);
}

/* A counting sort. `order` gets the places of the entries, and `ends` where each family's end. */
INLINE void sort_by_family(const FlatChain *chain, const uint32_t *entries, uint32_t count,
                           uint16_t *order, uint16_t *ends) {
    memset(ends, 0, (chain->family_count + 1) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++) ends[chain->links[entries[i] & 0xFFFF].family + 1]++;
    for (uint32_t i = 1; i < chain->family_count; i++) ends[i] += ends[i - 1];
    for (uint32_t i = 0; i < count; i++)
        order[ends[chain->links[entries[i] & 0xFFFF].family]++] = (uint16_t)i;
}

APART void run_families(const FlatChain *chain, Registers *registers, ChainEntries *all,
                        uint32_t count) {
    uint16_t order[MAX_LINKS], ends[MAX_LINKS + 1];
    sort_by_family(chain, all->entries, count, order, ends);
    for (uint32_t first = 0, size; first < count; first += size) {
        uint32_t family = chain->links[all->entries[order[first]] & 0xFFFF].family,
                 entries[TAPE_POINTS];
        float values[TAPE_POINTS];
        size = block_points(first, ends[family]);
        for (uint32_t i = 0; i < size; i++) entries[i] = all->entries[order[first + i]];
        run_family(chain, &chain->families[family], registers, all, entries, size, values);
        for (uint32_t i = 0; i < size; i++) all->values[order[first + i]] = values[i];
    }
}

/* The operands are in the order that treats NaN as a script's min and max do. */
INLINE Floats joined(Floats so_far, Floats value, Floats radius) {
    Floats least = minimum(value, so_far),
           overlap = maximum(splat(0), radius - absolute(so_far - value));
    return choose(radius > 0, mul_add(overlap * overlap, -0.25F / radius, least), least);
}

INLINE Floats radii_of(const FlatChain *chain, const ChainEntries *all, Words entry) {
    Floats radii = splat(0);
    for (int lane = 0; lane < LANES; lane++)
        radii[lane] = chain->links[all->entries[entry[lane]] & 0xFFFF].radius;
    return radii;
}

/* For the points from `at` on, of which those before `end` count. */
INLINE Floats join_entries(const FlatChain *chain, const ChainEntries *all, uint32_t at,
                           uint32_t end) {
    Floats so_far = splat(1e30F), radius = splat(chain->radius);
    Words next = load_words(&all->firsts[at]), last = load_words(&all->firsts[at + 1]);
    last &= (Words)lanes_in_use(at, end);
    next &= (Words)lanes_in_use(at, end);
    while (any((Ints)next < (Ints)last)) {
        Places places =
            places_in(all->values, sizeof(float), next & (Words)((Ints)next < (Ints)last));
        Floats4 four = gather4(&places, 0);
        const Floats values[] = {four.x, four.y, four.z, four.w};
        for (size_t i = 0; i < 4; i++, next += 1) {
            Mask open = (Ints)next < (Ints)last;
            if (chain->radius < 0) radius = radii_of(chain, all, next & (Words)open);
            so_far = choose(open, joined(so_far, values[i], radius), so_far);
        }
    }
    return chain->sign * minimum(splat(chain->cap), so_far);
}

/* For the points from `first` up to `end`, whose entries are listed. */
APART void run_entries(const FlatChain *chain, Registers *registers, ChainEntries *all,
                       uint32_t first, uint32_t end, float *values) {
    uint32_t count = all->firsts[end];
    if (chain->family_count > 1) run_families(chain, registers, all, count);
    for (uint32_t at = 0; chain->family_count == 1 && at < count; at += TAPE_POINTS)
        run_family(chain, chain->families, registers, all, &all->entries[at],
                   block_points(at, count), &all->values[at]);
    for (uint32_t at = first; at < end; at += LANES)
        store(&values[at], join_entries(chain, all, at, end));
}

/* Where in `lists` each point's cell has its links. All are found before any is read, so that the
 * cache misses overlap. */
INLINE void find_lists(const FlatChain *chain, const Vecs *points, uint32_t count, uint32_t *starts,
                       uint32_t *sizes) {
    for (uint32_t at = 0; at < count; at += LANES) {
        Words cells = chain_cell_at(chain, points[at / LANES]);
        Words start = gather_words(chain->starts, cells);
        store_words(&starts[at], start);
        store_words(&sizes[at], gather_words(chain->starts, cells + 1) - start);
    }
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&chain->lists[starts[i]]);
        __builtin_prefetch(&chain->lists[starts[i] + LANES - 1]);
    }
}

/* At up to POOL points in the formula's coordinates, which lie side by side in vectors. */
APART void chain_values(const FlatChain *chain, Registers *registers, const Vecs *points,
                        uint32_t count, Floats *values) {
    ChainEntries all;
    float results[POOL + 16];
    uint32_t first = 0, listed = 0, starts[POOL], sizes[POOL];
    find_lists(chain, points, count, starts, sizes);
    for (uint32_t at = 0; at < count; at += LANES) {
        const Vecs *p = &points[at / LANES];
        for (uint32_t lane = 0, point = at; lane < LANES && point < count; lane++, point++) {
            uint32_t start = starts[point], size = sizes[point];
            if (listed + size > MAX_LINKS) {
                all.firsts[point] = listed;
                run_entries(chain, registers, &all, first, point, results);
                first = point;
                listed = 0;
            }
            for (size_t axis = 0; axis < 3; axis++)
                all.points[point][axis] = component(*p, axis)[lane];
            uint32_t i = 0;
            do
                store_words(&all.entries[listed + i],
                            load_words(&chain->lists[start + i]) | point << 16);
            while ((i += LANES) < size);
            all.firsts[point] = listed;
            listed += size;
        }
    }
    all.firsts[count] = listed;
    run_entries(chain, registers, &all, first, count, results);
    for (uint32_t at = 0; at < count; at += LANES) values[at / LANES] = load(&results[at]);
}
