/* From vertices and faces to pairs of triangles. */
#include "base/memory.h"
#include "math/floats.h"
#include "scene/check.h"
#include "scene/meshing/crease.h"
#include "scene/shapes/balls.h"
#include "scene/shapes/polygon.h"
#include "scene/shapes/seal.h"
#include <string.h>

static bool check_vertices(const RtMesh *data, RtError *error) {
    for (size_t i = 0; i < data->vertex_count; i++)
        if (!check_finite("vertices", data->vertices[i], error) ||
            (data->moved && !check_finite("moved", data->moved[i], error)) ||
            (data->normals && !check_finite("normals", data->normals[i], error)) ||
            (data->colors && !check_albedo("colors", data->colors[i], error)) ||
            (data->uvs && !(check_range("uvs", data->uvs[2 * i], -1e9, 1e9, error) &&
                            check_range("uvs", data->uvs[2 * i + 1], -1e9, 1e9, error))))
            return false;
    return true;
}

static bool check_faces(const RtMesh *data, size_t *triangles, RtError *error) {
    size_t corners = 0;
    for (size_t face = 0; face < data->face_count && corners <= RT_MAX_MESH_SIZE; face++) {
        if (data->face_sizes[face] < 3)
            return FAIL(error, "face %zu has fewer than 3 corners", face);
        corners += data->face_sizes[face];
    }
    if (corners > RT_MAX_MESH_SIZE || data->vertex_count > RT_MAX_MESH_SIZE)
        return FAIL(error, "the mesh is too large: the limit is %d vertices or corners",
                    RT_MAX_MESH_SIZE);
    for (size_t i = 0; i < corners; i++)
        if (data->corners[i] >= data->vertex_count)
            return FAIL(error, "a face has the vertex %u, but there are %zu", data->corners[i],
                        data->vertex_count);
    *triangles = corners - 2 * data->face_count;
    return true;
}

/* Joins the triangle to the last, if that is alone and runs the other way along an edge. */
static bool join(Face *last, const uint32_t triangle[3]) {
    uint32_t alone[3] = {last->corners[0], last->corners[1], last->corners[3]};
    if (last->corners[2] != last->corners[1]) return false;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            uint32_t b = alone[(i + 1) % 3], d = alone[(i + 2) % 3];
            if (triangle[(j + 1) % 3] != d || triangle[(j + 2) % 3] != b) continue;
            *last = (Face){{alone[i], b, triangle[j], d}};
            return true;
        }
    return false;
}

static void add_triangle(void *context, uint32_t a, uint32_t b, uint32_t c) {
    Mesh *mesh = context;
    uint64_t *count = &mesh->compound.base.primitives;
    if (a == b || b == c || c == a) return;
    if (*count == 0 || !join(&mesh->pairs[*count - 1], (uint32_t[]){a, b, c}))
        mesh->pairs[(*count)++] = (Face){{a, b, b, c}};
}

static bool pair_up(Mesh *mesh, const RtMesh *data, RtError *error) {
    const uint32_t *corners = data->corners;
    for (size_t face = 0; face < data->face_count; corners += data->face_sizes[face++])
        if (!polygon_cut(data->vertices, corners, data->face_sizes[face], add_triangle, mesh,
                         error))
            return false;
    return true;
}

/* Whether the faces are all triangles, or each is one pair. Then they need not be kept. */
static bool pairs_tell(const Mesh *mesh, const RtMesh *data) {
    if (mesh->corner_count == 3 * mesh->face_count) return true;
    if (mesh->compound.base.primitives != mesh->face_count) return false;
    for (size_t i = 0; i < mesh->face_count; i++) {
        const uint32_t *pair = mesh->pairs[i].corners, *face = data->corners + 4 * i;
        if (data->face_sizes[i] != 4 ||
            pair[0] + pair[1] + pair[2] + pair[3] != face[0] + face[1] + face[2] + face[3])
            return false;
    }
    return true;
}

static bool keep_polygons(Mesh *mesh, const RtMesh *data, size_t triangles, RtError *error) {
    size_t faces = mesh->face_count = data->face_count,
           corners = mesh->corner_count = triangles + 2 * faces;
    if (pairs_tell(mesh, data)) return true;
    mesh->polygons = allocate(faces + corners, sizeof *mesh->polygons, error);
    if (!mesh->polygons) return false;
    memcpy(mesh->polygons, data->face_sizes, faces * sizeof *mesh->polygons);
    memcpy(mesh->polygons + faces, data->corners, corners * sizeof *mesh->polygons);
    return true;
}

/* Each triangle counts at a vertex by its angle there, so it does not matter how a face was cut. */
static void add_normal(const Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c, a, b};
    for (int i = 0; i < 3; i++) {
        RtVec3 here = mesh->vertices[corners[i]];
        RtVec3 ahead = rt_sub(mesh->vertices[corners[i + 1]], here),
               behind = rt_sub(mesh->vertices[corners[i + 2]], here);
        RtVec3 across = rt_cross(ahead, behind);
        double angle = atan2(rt_length(across), rt_dot(ahead, behind));
        float *normal = mesh->details[corners[i]].normal;
        write_floats(normal, rt_add(read_floats(normal), rt_scale(rt_unit(across), angle)));
    }
}

static void write_details(const Mesh *mesh, const RtMesh *data) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Vertex *vertex = &mesh->details[i];
        if (data->normals) write_floats(vertex->normal, rt_unit(data->normals[i]));
        write_floats(vertex->color,
                     data->colors ? rt_max(data->colors[i], rt_splat(0)) : rt_splat(1));
        vertex->u = data->uvs ? (float)data->uvs[2 * i] : NAN;
        vertex->v = data->uvs ? (float)data->uvs[2 * i + 1] : NAN;
    }
    for (size_t i = 0; data->smooth && !data->normals && i < mesh->compound.base.primitives; i++) {
        const uint32_t *corners = mesh->pairs[i].corners;
        add_normal(mesh, corners[0], corners[1], corners[3]);
        add_normal(mesh, corners[2], corners[3], corners[1]);
    }
}

static bool is_sealed(const Mesh *mesh) {
    uint64_t sum = 0;
    for (size_t i = 0; i < mesh->compound.base.primitives; i++) {
        const uint32_t *corners = mesh->pairs[i].corners;
        const RtVec3 *at = mesh->vertices;
        sum += edge_sum((RtVec3[]){at[corners[0]], at[corners[1]], at[corners[2]], at[corners[3]]});
    }
    return sum == 0;
}

/* Whether any normal leans away from its face. A smooth mesh shows that at once. */
static bool is_curved(const Mesh *mesh) {
    for (const Face *pair = mesh->pairs; pair < mesh->pairs + mesh->compound.base.primitives;
         pair++)
        for (int i = 0; i < 4; i++) {
            RtVec3 normal = read_floats(mesh->details[pair->corners[i]].normal);
            RtVec3 edge = rt_sub(mesh->vertices[pair->corners[(i + 1) % 4]],
                                 mesh->vertices[pair->corners[i]]);
            double lean = rt_dot(normal, edge);
            if (lean * lean > 1e-6 * rt_dot(normal, normal) * rt_dot(edge, edge)) return true;
        }
    return false;
}

/* Vertices that all stay where they are make a plain mesh. */
static bool add_moved(Mesh *mesh, const RtVec3 *moved, RtError *error) {
    size_t size = mesh->vertex_count * sizeof *moved;
    if (!moved || memcmp(moved, mesh->vertices, size) == 0) return true;
    mesh->moved = allocate(size, 1, error);
    if (!mesh->moved) return false;
    memcpy(mesh->moved, moved, size);
    mesh->compound.base.digest = digest_bytes(mesh->compound.base.digest, moved, size);
    return true;
}

static bool fill(Mesh *mesh, const RtMesh *data, size_t triangles, RtError *error) {
    bool detailed = data->normals || data->colors || data->uvs || data->smooth;
    size_t count = mesh->vertex_count = data->vertex_count;
    mesh->vertices = allocate(count, sizeof *mesh->vertices, error);
    mesh->pairs = allocate(triangles, sizeof *mesh->pairs, error);
    if (detailed) mesh->details = allocate(count, sizeof *mesh->details, error);
    if (!mesh->vertices || !mesh->pairs || (detailed && !mesh->details) ||
        !pair_up(mesh, data, error) || !keep_polygons(mesh, data, triangles, error))
        return false;
    if (count) memcpy(mesh->vertices, data->vertices, count * sizeof *mesh->vertices);

    RtShape *shape = &mesh->compound.base;
    shape->contents |= is_sealed(mesh) ? 0 : HAS_STRAY_FACES;
    shape->digest = digest_bytes(shape->digest, mesh->vertices, count * sizeof *mesh->vertices);
    shape->digest =
        digest_bytes(shape->digest, mesh->pairs, shape->primitives * sizeof *mesh->pairs);
    if (!add_moved(mesh, data->moved, error)) return false;
    if (!detailed) return true;
    write_details(mesh, data);
    shape->contents |= is_curved(mesh) ? HAS_VERTEX_NORMALS : 0;
    shape->digest = digest_bytes(shape->digest, mesh->details, count * sizeof *mesh->details);
    return true;
}

RtShape *rt_mesh(const RtMesh *data, RtMaterial *material, RtError *error) {
    size_t triangles = 0;
    if (!check_faces(data, &triangles, error) || !check_vertices(data, error)) return NULL;
    if (!check_range("crease", data->crease, 0, 180, error)) return NULL;
    if (data->crease > 0 && data->smooth && !data->normals)
        return creased_mesh(data, triangles + 2 * data->face_count, material, error);
    RtShape *shape =
        shape_new_tinted(sizeof(Mesh), FORM_MESH, "mesh", material, data->colors, error);
    if (!shape || fill((Mesh *)shape, data, triangles, error)) return shape;
    rt_shape_release(shape);
    return NULL;
}
