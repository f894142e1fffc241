/* Fog's cells hold fluence, which is flux times length of track in a unit of volume. There are
 * three kinds, and a path reads one.
 *
 * Thin fog stops few photons, so there they leave samples all along their tracks, in fog or not:
 * in fine cells within the camera's view, and in coarse ones everywhere. But a cell must be much
 * smaller than a free path, or it would take light to depths that light never reaches. So each
 * volume that is too dense has small cells of its own, for the photons that it stops. */
#pragma once

#include "kernel/flat/view.h"
#include "kernel/photons/moments.h"

typedef enum { FINE_TRACKS, COARSE_TRACKS, COLLISIONS } FogCellKind;

INLINE Mask is_in_frustum(const FlatCamera *camera, Vecs point, Floats margin) {
    if (camera->projection == PROJECT_PANORAMA) return ~(Mask){0};
    Vecs offset = sub(point, splat3(camera->position));
    Floats ahead = dot(offset, splat3(camera->forward)) + margin;
    Floats spread = camera->projection == PROJECT_PARALLEL ? splat(1) : ahead;
    Mask within = ahead >= 0;
    for (size_t i = 0; i < 2; i++) {
        float half = camera->size[i] / 2, middle = (camera->corner[i] + half) * camera->step[i];
        within &= absolute(dot(offset, splat3(i ? camera->up : camera->right)) - spread * middle) <=
                  spread * fabsf(half * camera->step[i]) + margin;
    }
    return within;
}

/* Whether points are in view as the shutter opens or closes, or within `margin` of that. */
INLINE Mask is_in_view(const FlatView *view, Vecs point, Floats margin) {
    Mask within = is_in_frustum(&view->camera, point, margin);
    if (view->camera_motion.moves) within |= is_in_frustum(&view->camera_motion.end, point, margin);
    return within;
}

INLINE Floats track_level(const CellGrid *grid, Vecs point, Mask is_fine) {
    return level_at(place_in(grid, point)) * choose(is_fine, splat(1), splat(COARSE_FOG_CELL));
}

INLINE Words track_tag(Words moment, Mask is_fine) {
    return moment + ((Words)~is_fine & COARSE_TRACKS * FIRST_CELL_KIND);
}

/* `volumes` are the Refs of hits in fog. */
INLINE Words collision_tag(Words moment, Words volumes) {
    return moment + (COLLISIONS + (volumes >> FACE_BITS) % (CELL_KINDS / 2)) * FIRST_CELL_KIND;
}

/* The greatest level whose cells are small enough for each chosen lane's volume. One that varies is
 * mostly well below its greatest density, and has no sharp edge. */
APART Floats collision_level(const FlatWorld *world, const FlatCaustics *caustics, Words volumes,
                             Mask chosen) {
    const CellGrid *grid = &caustics->maps[FOG_MAP].grid;
    Floats density = splat(1);
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        const FlatFog *fog = shape_record(world->fog, volumes[lane]);
        density[lane] = fog->tape ? fog->density / 4 : fog->density;
    }
    Floats level = caustics->fog.cell_depth * grid->cells / (grid->unit * density);
    return power_of_two_below(clamp(level, splat(0x1p-12F), splat(0x1p60F)));
}

/* Those that paths read, which have scattered at these points of their `volumes`. */
INLINE GridCells fog_cells_around(const FlatWorld *world, const FlatView *view, Vecs point,
                                  Words volumes, Words moment, Mask is_seen, Mask chosen) {
    const CellGrid *grid = &view->caustics->maps[FOG_MAP].grid;
    Mask is_fine = is_seen & is_in_view(view, point, splat(0));
    Floats level = track_level(grid, point, is_fine),
           most = collision_level(world, view->caustics, volumes, chosen);
    return cells_at_level(
        grid, place_in(grid, point), minimum(level, most),
        choose_words(level > most, collision_tag(moment, volumes), track_tag(moment, is_fine)));
}
