/* What photons leave on surfaces and in fog: their flux in the maps, or in a pilot's batch a score.
 */
#pragma once

#include "kernel/photons/fog_cells.h"
#include "kernel/photons/photon_map.h"
#include "kernel/workspace.h"

/* Those of the photons' rays that come after `depth` others. */
INLINE Landings landings_of(const Paths *photons, Mask chosen, uint32_t depth,
                            const Workspace *space) {
    Words slot = (Words)chosen & photons->slot;
    return (Landings){scale(photons->rays.direction, splat(-1)),
                      scale(photons->throughput, gather_floats(space->photon_flux, slot)),
                      .seed = sample_seed(sampler_of(photons), depth, DIM_LIGHT_CHOICE),
                      .rays = depth < MOST_WITNESS_RAYS ? depth + 1 : MOST_WITNESS_RAYS};
}

/* In proportion to the noise that a photon of one flux would make there. Where it is seen, that is
 * its share of a pixel. Elsewhere it is the rare paths that look into its cell. A few of those are
 * taken for granted, since the survey may have missed them. */
INLINE float importance_in(const ImportanceMap *map, const ImportanceCell *cell) {
    float seen = (float)atomic_load_explicit(&cell->looks[FINE_MAP], RELAXED) / FULL_LOOK,
          reached = (float)atomic_load_explicit(&cell->looks[COARSE_MAP], RELAXED) / FULL_LOOK;
    return sqrtf(seen * seen + (reached + 0.05F) * map->sparseness);
}

/* Returns the sum of the scores. `flux` is of red, green and blue together. */
APART float score_photons(PhotonBatch *batch, const GridCells *cells, Floats flux, Words slot,
                          uint32_t bits) {
    const ImportanceMap *map = batch->importance;
    Floats irradiance = flux / (cells->size * cells->size);
    float sum = 0;
    for (; bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        if (!isnormal(irradiance[lane])) continue;
        float score = irradiance[lane] *
                      importance_in(map, &map->cells[cells->hash[lane] % IMPORTANCE_CELLS]);
        batch->score[slot[lane]] += score;
        sum += score;
    }
    return sum;
}

INLINE void mark_as_lit(ImportanceMap *map, const GridCells *cells, Mask chosen, bool in_fog) {
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        ImportanceCell *cell = &map->cells[cells->hash[__builtin_ctz(bits)] % IMPORTANCE_CELLS];
        atomic_store_explicit(in_fog ? &cell->has_lit_fog : &cell->has_photons, true, RELAXED);
    }
}

/* For the `chosen` hits of the rays at `at`. */
APART void land_on_surfaces(const FlatWorld *world, PhotonBatch *batch, const RayQueue *rays,
                            uint32_t at, const Surface *surface, Landings *landings, Words slot,
                            Mask chosen) {
    if (batch->importance) {
        GridCells cells = importance_cells(batch->importance, surface->point, (Mask){0});
        score_photons(batch, &cells, sum_of(landings->flux), slot, bits_of(chosen));
        mark_as_lit(batch->importance, &cells, chosen, false);
        return;
    }
    const FlatCaustics *caustics = batch->caustics;
    Motion motion;
    open_motion(&motion, world, rays, at, chosen);
    Floats time = load_time(world, rays, at);
    Moments moments = moments_at(caustics, time, motion.moves);
    Rays kept = in_middle_of(&moments, &motion, time, (Rays){surface->point, landings->direction});
    landings->cosine = dot(landings->direction, surface->normal);
    landings->direction = kept.direction;
    for (const PhotonMap *map = caustics->maps; map <= &caustics->maps[COARSE_MAP]; map++) {
        GridCells cells = cells_around(&map->grid, kept.origin, moments.tag);
        add_photons(map, caustics->quantum, &cells, landings, bits_of(chosen));
    }
}
