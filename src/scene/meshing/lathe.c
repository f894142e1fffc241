/* A profile, turned about the y axis. Each knot becomes a ring, and a corner becomes two. */
#include "scene/meshing/cage.h"
#include "scene/meshing/profile.h"
#include <stdlib.h>

typedef struct {
    RtVec3 at, normal;
    double distance; /* along the profile */
} Ring;

static RtVec3 right_of(RtVec3 way) { return rt_unit(rt_vec3(way.y, -way.x, 0)); }

/* The longer side counts for more in a normal, so a straight stays straight beside a fillet. */
static bool find_rings(const List *knots, List *rings, RtError *error) {
    const Knot *all = knots->items;
    double distance = 0;
    for (size_t i = 0; i < knots->count; i++) {
        RtVec3 before, after, at = all[i].at;
        profile_neighbours(knots, i, &before, &after);
        distance += i > 0 ? rt_length(rt_sub(at, before)) : 0;
        Ring both[] = {{at, right_of(rt_sub(all[i].is_corner ? at : after, before)), distance},
                       {at, right_of(rt_sub(after, at)), distance}};
        if (!list_add(rings, &both[0], sizeof(Ring), error) ||
            (all[i].is_corner && !list_add(rings, &both[1], sizeof(Ring), error)))
            return false;
    }
    return true;
}

/* As on a sphere, u starts at -x. The last column is bit for bit the first. */
static bool turn_rings(Cage *cage, const List *rings, size_t steps, const Mounting *mounting,
                       RtError *error) {
    const Ring *all = rings->items;
    RtVec3 *normals = allocate(cage->vertices.count, sizeof *normals, error);
    Transform cofactors = transform_cofactors(&mounting->place);
    cage->vertices.layers[NORMALS] = normals;
    for (size_t step = 0; normals && step <= steps; step++) {
        double angle = 2 * M_PI * (double)(step % steps) / (double)steps;
        Transform turn = {.x = {-cos(angle), 0, sin(angle)}, .y = {0, 1, 0}};
        for (size_t i = 0, vertex = step; i < rings->count; i++, vertex += steps + 1) {
            RtVec3 point = transform_direction(&turn, all[i].at),
                   normal = transform_direction(&turn, all[i].normal);
            cage->points.layers[POSITIONS][vertex] = transform_point(&mounting->place, point);
            normals[vertex] = transform_direction(&cofactors, normal);
            RtVec3 *uv = &cage->vertices.layers[UVS][vertex];
            uv->y = all[i].distance / all[rings->count - 1].distance;
            if (mounting->mapping) *uv = mounting->mapping(point, normal, *uv);
        }
    }
    return normals != NULL;
}

static RtShape *mesh_of_knots(const List *knots, size_t steps, const Mounting *mounting,
                              RtMaterial *material, RtError *error) {
    if (knots->count < 2) return rt_group(NULL, 0, error);
    List rings = {0};
    Cage cage = {0};
    RtShape *shape = NULL;
    if (find_rings(knots, &rings, error) &&
        cage_of_grid(&cage, steps, rings.count - 1, material, error) &&
        turn_rings(&cage, &rings, steps, mounting, error)) {
        cage_drop_repeats(&cage);
        cage_to_meshes(&cage, &shape, error);
    }
    free(rings.items);
    cage_free(&cage);
    return shape;
}

RtShape *lathe_placed(const RtLathe *lathe, const Mounting *mounting, RtMaterial *material,
                      RtError *error) {
    List knots = {0};
    RtShape *shape = NULL;
    if (check_range("steps", lathe->steps, 3, RT_MAX_MADE_FACES, error) &&
        profile_trace(lathe, &knots, error))
        shape = mesh_of_knots(&knots, (size_t)lathe->steps, mounting, material, error);
    free(knots.items);
    return shape;
}

RtShape *rt_lathe(const RtLathe *lathe, RtMaterial *material, RtError *error) {
    return lathe_placed(lathe, &(Mounting){transform_identity(), NULL}, material, error);
}
