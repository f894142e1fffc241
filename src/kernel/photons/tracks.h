/* What photons leave in the cells of fog_cells.h. */
#pragma once

#include "kernel/photons/landing.h"
#include "kernel/visibility/visibility.h"

/* Samples along rays, which are densest in a grid's first unit. They are at equal angles, as seen
 * from a point that lies that unit aside from its centre, so an endless ray has few. */
typedef struct {
    Floats nearest, aside; /* how far along the ray that point is, and how far from it */
    Floats turn, step, end;
    Floats length;
} Tracks;

/* An endless ray through the centre gets `rate` samples. `phase` is uniform. */
INLINE Tracks open_tracks(const CellGrid *grid, float rate, Rays rays, Floats distance,
                          Floats phase) {
    Vecs to_center = sub(splat3(grid->center), rays.origin);
    Floats nearest = dot(to_center, rays.direction);
    Vecs gap = add_scaled(to_center, -nearest, rays.direction);
    Floats aside = square_root(dot(gap, gap) + grid->unit * grid->unit);
    Floats step = aside / (2 * rate * grid->unit),
           length = minimum(distance, absolute(nearest) + 1e4F * aside);
    return (Tracks){nearest,
                    aside,
                    turns_to(aside, -nearest) + (phase - 1) * step,
                    step,
                    turns_to(aside, length - nearest),
                    length};
}

typedef struct {
    Vecs point;
    Vecs flux_length; /* the flux there, times the length that it stands for */
} TrackSamples;

/* Returns the lanes that have another. */
INLINE Mask next_on_tracks(const FlatWorld *world, Tracks *tracks, const Paths *photons, Vecs flux,
                           TrackSamples *samples) {
    tracks->turn += tracks->step;
    Vecs way = turned_by(tracks->turn);
    Floats along = clamp(tracks->nearest + tracks->aside * way.y / way.x, splat(0), tracks->length);
    if (has_absorption(world)) flux = mul(flux, transmittance_through(photons->absorption, along));
    *samples = (TrackSamples){add_scaled(photons->rays.origin, along, photons->rays.direction),
                              scale(flux, 2 * PI * tracks->step * tracks->aside / (way.x * way.x))};
    return tracks->turn < tracks->end;
}

/* Fog's radiance for a unit of fluence, as a share of a middle grey's for a unit of irradiance. */
#define FOG_BRIGHTNESS 0.5F

APART void score_tracks(const FlatWorld *world, const FlatView *view, PhotonBatch *batch,
                        const Paths *photons, Vecs flux, Tracks tracks, Mask chosen) {
    TrackSamples at;
    while (any(chosen &= next_on_tracks(world, &tracks, photons, flux, &at))) {
        GridCells cells = importance_cells(batch->importance, at.point, chosen);
        batch->fog_score +=
            score_photons(batch, &cells, FOG_BRIGHTNESS * sum_of(at.flux_length) / cells.size,
                          photons->slot, bits_of(chosen));
        mark_as_lit(batch->importance, &cells, chosen & is_in_view(view, at.point, splat(0)), true);
    }
}

INLINE void add_fluence(const FlatCaustics *caustics, const GridCells *cells, Landings landings,
                        Vecs flux_length, Mask chosen) {
    landings.flux = scale(flux_length, 1 / cells->size);
    add_photons(&caustics->maps[FOG_MAP], caustics->quantum, cells, &landings, bits_of(chosen));
}

/* Fine cells are filled as far out of the view as one that is in it may reach. */
APART void add_tracks(const FlatWorld *world, const FlatView *view, const Paths *photons,
                      Landings landings, Tracks tracks, FogCellKind kind, Mask chosen) {
    const FlatCaustics *caustics = view->caustics;
    const CellGrid *grid = &caustics->maps[FOG_MAP].grid;
    Mask is_fine = splat_word(kind) == FINE_TRACKS;
    Words tag = track_tag(moments_at(caustics, photons->time, (Mask){0}).tag, is_fine);
    TrackSamples at;
    while (any(chosen &= next_on_tracks(world, &tracks, photons, landings.flux, &at))) {
        GridCells cells = cells_at_level(grid, place_in(grid, at.point),
                                         track_level(grid, at.point, is_fine), tag);
        Mask kept = chosen & (~is_fine | is_in_view(view, at.point, 2 * cells.size));
        landings.seed = mix(landings.seed);
        if (any(kept)) add_fluence(caustics, &cells, landings, at.flux_length, kept);
    }
}

/* For photons whose rays end `distance` away, and have yet to lose light to the media on the way.
 */
INLINE void leave_tracks(const FlatWorld *world, const FlatView *view, PhotonBatch *batch,
                         const Paths *photons, const Landings *landings, Floats distance,
                         Floats phase, Mask chosen) {
    const FlatCaustics *caustics = batch->caustics;
    float rate = caustics->fog.track_rate;
    if (batch->importance) {
        score_tracks(world, view, batch, photons, landings->flux,
                     open_tracks(&batch->importance->grid, rate, photons->rays, distance, phase),
                     chosen);
        return;
    }
    const CellGrid *grid = &caustics->maps[FOG_MAP].grid;
    add_tracks(world, view, photons, *landings,
               open_tracks(grid, rate, photons->rays, distance, phase), FINE_TRACKS, chosen);
    add_tracks(world, view, photons, *landings,
               open_tracks(grid, rate / (2 * COARSE_FOG_CELL), photons->rays, distance, phase),
               COARSE_TRACKS, chosen);
}

/* For photons that `volumes` have stopped, `distance` away. Each stands for one free path. */
APART void leave_collisions(const FlatWorld *world, const FlatCaustics *caustics,
                            const Paths *photons, const Landings *landings, Floats distance,
                            Words volumes, Mask chosen, Registers *registers) {
    const CellGrid *grid = &caustics->maps[FOG_MAP].grid;
    Vecs point = add_scaled(photons->rays.origin, distance, photons->rays.direction);
    Floats level = collision_level(world, caustics, volumes, chosen);
    chosen &= (track_level(grid, point, (Mask){0}) > level) &
              (uniform_of(mix(~landings->seed)) < caustics->fog.collisions_kept);
    if (!any(chosen)) return;
    Words moment = moments_at(caustics, photons->time, (Mask){0}).tag;
    GridCells cells =
        cells_at_level(grid, place_in(grid, point), level, collision_tag(moment, volumes));
    Vecs density = density_at(world, volumes, point, photons->time, 1e-4F, chosen, registers);
    Vecs flux = mul(landings->flux, transmittance_through(photons->absorption, distance));
    density = add_scaled(grey(splat(1e-30F)), splat(caustics->fog.collisions_kept), density);
    add_fluence(caustics, &cells, *landings,
                mul(flux, (Vecs){1 / density.x, 1 / density.y, 1 / density.z}), chosen);
}
