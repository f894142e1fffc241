/* Tracing one ray for the program's own use, and not for a picture. */
#pragma once

#include "kernel/workspace.h"

INLINE void first_lane(float to[3], Vecs v) {
    to[0] = v.x[0];
    to[1] = v.y[0];
    to[2] = v.z[0];
}

static void cast_ray(const FlatWorld *world, void *workspace, Cast *cast) {
    Workspace *space = workspace;
    RayQueue *queue = &space->paths.rays;
    store_rays(world, queue, 0, (Rays){splat3(cast->origin), splat3(cast->direction)}, splat(0), 1);
    queue->sight[0] = cast->is_from_camera ? SIGHT_CAMERA : SIGHT_FULL;
    queue->count = 1;
    find_hits(world, &space->tracer, queue, 0, &(Query){.rule = STOP_BY_HALF});
    cast->distance = queue->distance[0];
    if (queue->shape[0] == NO_SHAPE) return;
    Shading hits[TAPE_VECTORS];
    Surface surface = shading_at(world, queue, 0, registers_of(&space->tracer), hits)->surface;
    first_lane(cast->point, surface.point);
    first_lane(cast->normal, surface.shading);
    cast->front = surface.front[0];
}
