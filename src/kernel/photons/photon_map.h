/* A photon map that holds sums and not photons, so its size does not depend on their number, and a
 * look-up reads one cell. One photon of each cell is kept whole, as in Hachisuka and Jensen's
 * stochastic hashing. It stands for the rest wherever a direction, a place or a depth matters. */
#pragma once

#include "kernel/photons/cells.h"

#define RELAXED memory_order_relaxed

typedef struct {
    Vecs within;    /* its cell */
    Vecs direction; /* back toward the light */
    Floats cosine;  /* of that with the face that it landed on */
    Words rays;     /* from the light */
} Witnesses;

/* Each of a witness's two words has its rank above 40 bits of data, so the same photon has the
 * greatest of both. These are the halves of those words. */
typedef struct {
    Words high[2], low[2];
} PackedWitnesses;

INLINE Words digits_of(Floats share, uint32_t bits) {
    return to_words(clamp(share * (float)(1U << bits), splat(0), splat((float)((1U << bits) - 1))));
}

INLINE Floats share_of(Words digits, uint32_t bits) {
    return (to_floats(digits & ((1U << bits) - 1)) + 0.5F) * (1.0F / (float)(1U << bits));
}

INLINE Words pack_shares(Vecs v) {
    return digits_of(v.x, 11) | digits_of(v.y, 11) << 11 | digits_of(v.z, 10) << 22;
}
INLINE Vecs unpack_shares(Words all) {
    return (Vecs){share_of(all, 11), share_of(all >> 11, 11), share_of(all >> 22, 10)};
}

enum { MOST_WITNESS_RAYS = 255 };

INLINE PackedWitnesses pack_witnesses(const Witnesses *witnesses, Floats rank) {
    Words top = (Words)rank << 1 & ~(uint32_t)MOST_WITNESS_RAYS;
    return (PackedWitnesses){
        {top | digits_of(witnesses->cosine, 8), top | witnesses->rays},
        {pack_shares(witnesses->within),
         pack_shares(add_scaled(grey(splat(0.5F)), splat(0.5F), witnesses->direction))}};
}

INLINE Witnesses unpack_witnesses(const PackedWitnesses *packed) {
    return (Witnesses){unpack_shares(packed->low[0]),
                       unit(sub(unpack_shares(packed->low[1]), grey(splat(0.5F)))),
                       share_of(packed->high[0], 8), packed->high[1] & MOST_WITNESS_RAYS};
}

INLINE uint64_t key_in_lane(const GridCells *cells, uint32_t lane) {
    return (uint64_t)(cells->check[lane] | 1U << 31) << 32 | cells->hash[lane];
}

/* Takes a free cell if the key has none. NULL only if the map is crammed. */
INLINE PhotonCell *claim_cell(const PhotonMap *map, uint64_t key, uint32_t hash,
                              uint32_t *claimed) {
    for (uint32_t at = home_of(map, hash), steps = 1;;
         at = (at + 1) & (map->capacity - 1), steps++) {
        PhotonCell *cell = &map->cells[at];
        uint64_t found = atomic_load_explicit(&cell->key, RELAXED);
        if (found == 0 &&
            atomic_compare_exchange_strong_explicit(&cell->key, &found, key, RELAXED, RELAXED)) {
            add_to_filter(map, hash);
            ++*claimed;
            return cell;
        }
        if (found == key) return cell;
        if (steps % 64 == 0 && is_crammed(map)) return NULL;
    }
}

INLINE void raise_to(_Atomic uint64_t *word, uint64_t value) {
    uint64_t old = atomic_load_explicit(word, RELAXED);
    while (old < value &&
           !atomic_compare_exchange_weak_explicit(word, &old, value, RELAXED, RELAXED))
        continue;
}

/* Photons as they land. */
typedef struct {
    Vecs direction, flux;
    Floats cosine;
    Words seed;
    uint32_t rays;
} Landings;

/* `luck` is exponential, so that of a cell's photons, each has the greatest flux / luck with a
 * chance that is its share of their flux. */
APART void add_photons(const PhotonMap *map, float quantum, const GridCells *cells,
                       const Landings *landings, uint32_t bits) {
    for (uint32_t left = bits; left; left &= left - 1)
        __builtin_prefetch(&map->cells[home_of(map, cells->hash[__builtin_ctz(left)])], 1);
    Vecs quanta = clamp_color(scale(landings->flux, 1 / (quantum * cells->size * cells->size)),
                              splat(0x1p52F));
    Witnesses own = {cells->within, landings->direction, landings->cosine,
                     splat_word(landings->rays)};
    Floats luck = 1e-7F - logarithm(1 - uniform_of(landings->seed));
    PackedWitnesses packed = pack_witnesses(&own, sum_of(quanta) / luck);
    uint32_t claimed = 0;
    for (; bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        PhotonCell *cell = claim_cell(map, key_in_lane(cells, lane), cells->hash[lane], &claimed);
        if (!cell) break;
        for (size_t i = 0; i < 3; i++)
            atomic_fetch_add_explicit(&cell->irradiance[i],
                                      (uint64_t)(int64_t)component(quanta, i)[lane], RELAXED);
        for (size_t i = 0; i < 2; i++)
            raise_to(&cell->witness[i], (uint64_t)packed.high[i][lane] << 32 | packed.low[i][lane]);
    }
    if (claimed) atomic_fetch_add_explicit(map->used, claimed, RELAXED);
}

/* The rest is for a map that is finished. */
INLINE Mask may_hold(const PhotonMap *map, const GridCells *cells) {
    Words bit = cells->hash & (map->capacity * FILTER_BITS - 1);
    return (gather_words((const uint32_t *)map->filter, bit / 32) >> bit % 32 & 1) != 0;
}

INLINE const PhotonCell *find_cell(const PhotonMap *map, uint64_t key, uint32_t hash) {
    for (uint32_t at = home_of(map, hash);; at = (at + 1) & (map->capacity - 1)) {
        uint64_t found = atomic_load_explicit(&map->cells[at].key, RELAXED);
        if (found == key) return &map->cells[at];
        if (found == 0) return NULL;
    }
}

/* Returns the quanta in the chosen lanes' cells, and 0 in the others. */
INLINE Vecs read_cells(const PhotonMap *map, const GridCells *cells, uint32_t bits,
                       Witnesses *witnesses) {
    float quanta[3][LANES];
    PackedWitnesses packed;
    for (size_t i = 0; i < 3; i++) store(quanta[i], splat(0));
    packed.high[0] = packed.high[1] = packed.low[0] = packed.low[1] = splat_word(0);
    for (; bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        const PhotonCell *cell = find_cell(map, key_in_lane(cells, lane), cells->hash[lane]);
        if (!cell) continue;
        for (size_t i = 0; i < 3; i++)
            quanta[i][lane] = (float)(int64_t)atomic_load_explicit(&cell->irradiance[i], RELAXED);
        for (size_t i = 0; i < 2; i++) {
            uint64_t word = atomic_load_explicit(&cell->witness[i], RELAXED);
            packed.high[i][lane] = (uint32_t)(word >> 32);
            packed.low[i][lane] = (uint32_t)word;
        }
    }
    *witnesses = unpack_witnesses(&packed);
    return (Vecs){load(quanta[0]), load(quanta[1]), load(quanta[2])};
}
