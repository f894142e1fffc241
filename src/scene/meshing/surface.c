/* A mesh through a grid of points. */
#include "rtlua/meshing.h"
#include "scene/check.h"
#include "scene/meshing/cage.h"
#include <string.h>

/* Where borders meet at more than this, as at the tip of a cone, the shading stays sharp. */
enum { SEAM_DEGREES = 50 };

/* Six times what a closed cage holds, by the divergence theorem. Negative if it is inside out. */
static double volume_of(const Cage *cage) {
    const RtVec3 *positions = cage->points.layers[POSITIONS];
    double sum = 0;
    for (size_t at = 0; at < cage->faces.corner_count; at += 4)
        sum += rt_dot(rt_sub(positions[cage->points.corners[at]], positions[0]),
                      face_normal(positions, cage->points.corners + at, 4));
    return sum;
}

static void reverse_quads(uint32_t *corners, size_t count) {
    for (uint32_t *quad = corners; quad < corners + count; quad += 4) {
        uint32_t second = quad[1];
        quad[1] = quad[3];
        quad[3] = second;
    }
}

bool cage_finish_grid(Cage *cage, RtError *error) {
    const RtVec3 *points = cage->points.layers[POSITIONS];
    for (size_t i = 0; i < cage->points.count; i++)
        if (!check_finite("points", points[i], error)) return false;
    bool is_closed = false;
    if (!weld(&cage->faces, cage->points.corners, points, cage->points.count, &is_closed, error))
        return false;
    if (is_closed && volume_of(cage) < 0) {
        reverse_quads(cage->points.corners, cage->faces.corner_count);
        reverse_quads(cage->vertices.corners, cage->faces.corner_count);
    }
    cage_drop_repeats(cage);
    return cage_find_normals(cage, SEAM_DEGREES, error);
}

RtShape *rt_surface(const RtVec3 *points, size_t u_steps, size_t v_steps, RtMaterial *material,
                    RtError *error) {
    Cage cage = {0};
    RtShape *shape = NULL;
    if (check_range("u_steps", (double)u_steps, 1, RT_MAX_MADE_FACES, error) &&
        check_range("v_steps", (double)v_steps, 1, RT_MAX_MADE_FACES, error) &&
        cage_of_grid(&cage, u_steps, v_steps, material, error)) {
        memcpy(cage.points.layers[POSITIONS], points, cage.points.count * sizeof *points);
        if (cage_finish_grid(&cage, error)) cage_to_meshes(&cage, &shape, error);
    }
    cage_free(&cage);
    return shape;
}
