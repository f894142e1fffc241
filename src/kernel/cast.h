/* Tracing one ray for the program's own use, and not for a picture. */
#pragma once

#include "kernel/passes.h"

INLINE void first_lane(float to[3], Vecs v) {
    to[0] = v.x[0];
    to[1] = v.y[0];
    to[2] = v.z[0];
}

/* Shading finds the uv only for a material that has a map. */
APART void find_uv(const FlatWorld *world, const RayQueue *queue, Registers *registers,
                   Cast *cast) {
    Lookup lookup;
    look_up_hits(&lookup, world, queue, 0, lanes_in_use(0, 1));
    Rays rays = load_rays(queue, 0);
    for (uint32_t level = 0; level < lookup.levels; level++)
        rays_through_stacks(&lookup.stacks[level], splat(0), &rays);
    Intersection intersection =
        intersection_at(&lookup, rays, load(queue->distance), grey(splat(0)), registers);
    Vertices vertices;
    blend_vertices(&lookup, intersection.within, &vertices);
    Coordinates where;
    find_coordinates(&lookup, 1, &intersection, &vertices, READS_UV, &where);
    cast->u = where.uv.u[0];
    cast->v = where.uv.v[0];
}

/* That of the outermost instance that has one, or else the shape's own. */
static void find_material(const FlatWorld *world, const RayQueue *queue, Cast *cast) {
    cast->holder = world->top;
    for (uint32_t level = 0; level < world->levels && queue->instance_path[level][0]; level++) {
        const FlatInstance *instance =
            instance_at(cast->holder, queue->instance_path[level][0] - 1);
        cast->material = instance->material;
        if (cast->material) return;
        cast->holder = instance->geometry;
    }
    cast->material = ((const ShapeHeader *)shape_record(cast->holder, queue->shape[0]))->material;
}

static void cast_ray(const FlatWorld *world, void *workspace, Cast *cast) {
    Workspace *space = workspace;
    RayQueue *queue = &space->paths.rays;
    store_rays(world, queue, 0, (Rays){splat3(cast->origin), splat3(cast->direction)}, splat(0), 1);
    queue->sight[0] = cast->is_from_camera ? SIGHT_CAMERA : SIGHT_FULL;
    queue->count = 1;
    find_hits(world, &space->tracer, queue, 0,
              &(Query){.rule = STOP_BY_HALF, .culls = cast->is_from_camera && has_culled(world)});
    cast->distance = queue->distance[0];
    if (queue->shape[0] == NO_SHAPE) return;
    Shading hits[TAPE_VECTORS];
    Surface surface = shading_at(world, queue, 0, registers_of(&space->tracer), hits)->surface;
    first_lane(cast->point, surface.point);
    first_lane(cast->normal, surface.shading);
    cast->front = surface.front[0];
    if (cast->is_from_camera) return;
    cast->tag = tag_of_hit(world, queue, 0);
    find_uv(world, queue, registers_of(&space->tracer), cast);
    find_material(world, queue, cast);
}
