/* What the surfaces in one place do to a walker. Solids with subsurface scattering that overlap or
 * touch are one, so it counts those that it crosses. Opaque things are walls, and it passes all
 * else. This is for one walker, not a vector. */
#pragma once

#include "kernel/media/interface.h"
#include <stdlib.h>

typedef struct {
    const JointSurface *surfaces, *wall; /* the second may be NULL */
    uint32_t count;
    int fronts, backs; /* of those with subsurface scattering */
    bool has_twins;    /* a back is hidden behind each front */
} Obstacle;

INLINE Obstacle obstacle_of(const JointSurface *surfaces, uint32_t count, bool has_twins) {
    Obstacle obstacle = {surfaces, NULL, count, .has_twins = has_twins};
    uint32_t clear = TRAIT_CUTOUT | TRAIT_TRANSMISSIVE | UNSEEN_TRAITS[SIGHT_MATTE];
    for (const JointSurface *surface = surfaces; surface < surfaces + count; surface++) {
        if (surface->material->traits & TRAIT_SUBSURFACE)
            ++*(surface->front ? &obstacle.fronts : &obstacle.backs);
        else if (!obstacle.wall && !(surface->material->traits & clear))
            obstacle.wall = surface;
    }
    return obstacle;
}

/* Twins are where two solids touch, and change nothing, unless all the faces of this one are. */
INLINE void cross_obstacle(Walkers *walkers, uint32_t lane, const Obstacle *obstacle) {
    int winding = (int)walkers->winding[lane], net = obstacle->fronts - obstacle->backs;
    if (winding == 0) {
        walkers->flags[lane] =
            (net < 0 ? WALKS_INSIDE_OUT : 0U) | (obstacle->has_twins ? WALKS_DOUBLED : 0U);
        winding = net ? abs(net) : 1;
    } else if (obstacle->has_twins && obstacle->fronts) {
        winding -= (walkers->flags[lane] & WALKS_DOUBLED) != 0;
    } else {
        winding += walkers->flags[lane] & WALKS_INSIDE_OUT ? -net : net;
    }
    walkers->winding[lane] = winding > 0 ? (uint32_t)winding : 0;
}

/* A path may dive under water and emerge in air, so its media follow the glass that is passed. */
APART void carry_media(const FlatWorld *world, const Obstacle *obstacle, uint32_t diver,
                       Workspace *space) {
    PathQueue *divers = &space->subsurface.divers;
    Crossing crossings[MAX_CROSSED];
    uint32_t count = 0, slot = divers->slot[diver];
    for (uint32_t i = 0; i < obstacle->count && count < MAX_CROSSED; i++) {
        const JointSurface *glass = &obstacle->surfaces[i];
        uint32_t traits = TRAIT_MEDIUM | TRAIT_SUBSURFACE | UNSEEN_TRAITS[SIGHT_MATTE];
        if ((glass->material->traits & traits) != TRAIT_MEDIUM) continue;
        crossings[count] =
            crossing_of(glass->material, measure_hit(world, &glass->hit, glass->normal),
                        (float)glass->normal.y, glass->front);
        count += !(glass->front && is_window(&crossings[count]));
    }
    if (count == 0) return;
    MediumStack stack;
    load_stack(&space->media, slot, divers->media[diver], &stack);
    if (count == 1) turn_right_side_out(&stack, crossings);
    cross_surfaces(&stack, crossings, count);
    divers->media[diver] = store_stack(world, &space->media, slot, divers->media[diver], &stack);
    divers->ior[diver] = ior_around_gloss(&stack);
    for (size_t i = 0; i < 3; i++) divers->absorption[i][diver] = absorption_in(world, &stack)[i];
}
