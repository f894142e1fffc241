#include "compile/records/tangents.h"
#include "math/floats.h"
#include <string.h>

/* Each triangle counts at a vertex by its angle there, as in the programs that bake normal maps. */
static void add_triangle(const Mesh *mesh, uint32_t a, uint32_t b, uint32_t c,
                         VertexTangent *sums) {
    const uint32_t corners[] = {a, b, c, a, b};
    for (int i = 0; i < 3; i++) {
        const Vertex *here = &mesh->details[corners[i]], *next = &mesh->details[corners[i + 1]],
                     *last = &mesh->details[corners[i + 2]];
        RtVec3 ahead = rt_sub(mesh->vertices[corners[i + 1]], mesh->vertices[corners[i]]),
               behind = rt_sub(mesh->vertices[corners[i + 2]], mesh->vertices[corners[i]]);
        double v_ahead = (double)(next->v - here->v), v_behind = (double)(last->v - here->v);
        double area =
            (double)(next->u - here->u) * v_behind - (double)(last->u - here->u) * v_ahead;
        RtVec3 normal = rt_unit(read_floats(here->normal));
        RtVec3 along =
            rt_scale(rt_sub(rt_scale(ahead, v_behind), rt_scale(behind, v_ahead)), 1 / area);
        if (!rt_finite(along) || rt_equal(normal, rt_splat(0))) continue;
        along = rt_unit(rt_sub(along, rt_scale(normal, rt_dot(along, normal))));
        double angle = atan2(rt_length(rt_cross(ahead, behind)), rt_dot(ahead, behind));
        VertexTangent *sum = &sums[corners[i]];
        write_floats(sum->direction, rt_add(read_floats(sum->direction), rt_scale(along, angle)));
        sum->weight += (float)angle;
    }
}

bool add_tangents(Geometry *geometry, const Mesh *mesh, RtError *error) {
    size_t count = geometry->vertices.count - geometry->tangents.count;
    VertexTangent *added = list_extend(&geometry->tangents, count, sizeof *added, error);
    if (!added) return false;
    memset(added, 0, count * sizeof *added);
    VertexTangent *sums = added + (count - mesh->vertex_count);
    if (mesh->tangents) memcpy(sums, mesh->tangents, mesh->vertex_count * sizeof *sums);
    for (size_t i = 0; !mesh->tangents && i < mesh->compound.base.primitives; i++) {
        const uint32_t *corners = mesh->pairs[i].corners;
        add_triangle(mesh, corners[0], corners[1], corners[3], sums);
        add_triangle(mesh, corners[2], corners[3], corners[1], sums);
    }
    return true;
}
