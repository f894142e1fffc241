#include "math/extent.h"
#include "model/unpack.h"
#include "scene/shape.h"
#include <stdlib.h>

typedef struct {
    const MeshHead *head;
    const Bytes *arrays;
    size_t vertex_count;
} MessageMesh;

static RtVec3 triple_at(Bytes array, size_t i) {
    const float *floats = (const float *)array.at + 3 * i;
    return rt_vec3((double)floats[0], (double)floats[1], (double)floats[2]);
}

static RtVec3 finite_or_zero(RtVec3 v) { return rt_finite(v) ? v : rt_splat(0); }

/* It carries normals, times the determinant. Unlike an inverse, a flattening transform has one. */
static Transform cofactors_of(const Transform *t) {
    return (Transform){rt_cross(t->y, t->z), rt_cross(t->z, t->x), rt_cross(t->x, t->y), {0, 0, 0}};
}

static double size_of(const Transform *t) {
    return rt_length(t->x) + rt_length(t->y) + rt_length(t->z);
}

/* Some programs write colours from 0 to 255 where the format has them from 0 to 1. */
static void read_colors(const MessageMesh *mesh, RtVec3 *colors) {
    double brightest = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        colors[i] = finite_or_zero(triple_at(mesh->arrays[ARRAY_COLORS], i));
        brightest = fmax(brightest, rt_largest(colors[i]));
    }
    double scale = mesh->head->srgb_colors && brightest > 2 ? 1.0 / 255 : 1;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        RtVec3 c = rt_min(rt_max(rt_scale(colors[i], scale), rt_splat(0)), rt_splat(1));
        colors[i] =
            !mesh->head->srgb_colors
                ? c
                : rt_vec3(rt_srgb_to_linear(c.x), rt_srgb_to_linear(c.y), rt_srgb_to_linear(c.z));
    }
}

static void read_uvs(const MessageMesh *mesh, double *uvs) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        RtVec3 uv = triple_at(mesh->arrays[ARRAY_UVS], i);
        uvs[2 * i] = fabs(uv.x) < 1e9 ? uv.x : 0;
        uvs[2 * i + 1] = fabs(uv.y) < 1e9 ? uv.y : 0;
    }
}

/* `room` has four RtVec3 for each vertex, and what is not needed of it is never touched. */
static RtMesh read_vertices(const MessageMesh *mesh, const Transform *place, RtVec3 *room) {
    const Bytes *arrays = mesh->arrays;
    size_t count = mesh->vertex_count;
    RtVec3 *normals = arrays[ARRAY_NORMALS].size ? room + count : NULL;
    RtVec3 *colors = arrays[ARRAY_COLORS].size ? room + 2 * count : NULL;
    double *uvs = arrays[ARRAY_UVS].size ? (double *)(room + 3 * count) : NULL;
    Transform cofactors = cofactors_of(place);
    double side = transform_stretch(place) < 0 ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
        room[i] = transform_point(place, triple_at(arrays[ARRAY_POINTS], i));
        if (normals)
            normals[i] = finite_or_zero(transform_direction(
                &cofactors, rt_scale(triple_at(arrays[ARRAY_NORMALS], i), side)));
    }
    if (colors) read_colors(mesh, colors);
    if (uvs) read_uvs(mesh, uvs);
    return (RtMesh){
        .vertex_count = count, .vertices = room, .normals = normals, .colors = colors, .uvs = uvs};
}

/* A mirror image's corners must run the other way, to keep its outside out. */
static void reverse_faces(const RtMesh *data, uint32_t *reversed) {
    const uint32_t *corners = data->corners;
    for (size_t face = 0; face < data->face_count; corners += data->face_sizes[face++])
        for (uint32_t i = 0, size = data->face_sizes[face]; i < size; i++)
            *reversed++ = corners[(size - i) % size];
}

static double diagonal_of(const RtMesh *data) {
    Extent extent = extent_empty();
    for (size_t i = 0; data->uvs && i < data->vertex_count; i++)
        extent = extent_union(extent, (Extent){data->vertices[i], data->vertices[i]});
    double diagonal = rt_length(rt_sub(extent.high, extent.low));
    return isfinite(diagonal) ? diagonal : 1;
}

static RtShape *build_at(Unpacking *unpacking, const MessageMesh *mesh, const Transform *place) {
    const Bytes *arrays = mesh->arrays;
    RtVec3 *room = allocate(mesh->vertex_count, 4 * sizeof *room, unpacking->error);
    uint32_t *reversed = allocate(arrays[ARRAY_CORNERS].size, 1, unpacking->error);
    RtShape *shape = NULL;
    if (room && reversed) {
        RtMesh data = read_vertices(mesh, place, room);
        data.face_count = arrays[ARRAY_FACE_SIZES].size / sizeof(uint32_t);
        data.face_sizes = (const uint32_t *)arrays[ARRAY_FACE_SIZES].at;
        data.corners = (const uint32_t *)arrays[ARRAY_CORNERS].at;
        if (transform_stretch(place) < 0) {
            reverse_faces(&data, reversed);
            data.corners = reversed;
        }
        RtMaterial *material = NULL;
        if (unpack_material(unpacking, mesh->head->material, diagonal_of(&data), &material))
            shape = rt_mesh(&data, material, unpacking->error);
    }
    unpacking->bytes +=
        mesh->vertex_count * (sizeof(RtVec3) + sizeof(Vertex)) + arrays[ARRAY_CORNERS].size;
    free(room);
    free(reversed);
    if (shape) shape->contents |= HAS_MODEL;
    return shape;
}

static bool is_consistent(const MessageMesh *mesh) {
    const Bytes *arrays = mesh->arrays;
    size_t corners = 0;
    for (size_t i = 0; i < arrays[ARRAY_FACE_SIZES].size / sizeof(uint32_t); i++)
        corners += ((const uint32_t *)arrays[ARRAY_FACE_SIZES].at)[i];
    for (int i = ARRAY_NORMALS; i < MESH_ARRAYS; i++)
        if (arrays[i].size && arrays[i].size != arrays[ARRAY_POINTS].size) return false;
    return corners * sizeof(uint32_t) == arrays[ARRAY_CORNERS].size;
}

/* Takes over the shape, which is NULL if it could not be made. */
static bool add_shape(Unpacking *unpacking, RtShape *shape) {
    if (shape && list_add(&unpacking->shapes, &shape, sizeof(RtShape *), unpacking->error))
        return true;
    rt_shape_release(shape);
    return false;
}

/* A mesh with one place is built there, so that a model's parts have the same coordinates. So is
 * one that is squashed flat, since no ray could be carried into it. One that is shrunk to a line or
 * a point is how a file hides it. */
static bool add_place(Unpacking *unpacking, const MessageMesh *mesh, const Transform *place,
                      bool is_alone, RtShape **shared) {
    Transform cofactors = cofactors_of(place), identity = transform_identity();
    if (!isfinite(size_of(place)) || !rt_finite(place->offset))
        return FAIL(unpacking->error, "a node's transform is NaN or infinite");
    if (size_of(&cofactors) == 0) return true;
    bool is_flat =
        fabs(rt_dot(place->x, cofactors.x)) < 1e-4 * size_of(place) * size_of(&cofactors);
    if (is_alone || is_flat) return add_shape(unpacking, build_at(unpacking, mesh, place));
    if (!*shared) *shared = build_at(unpacking, mesh, &identity);
    unpacking->bytes += sizeof(Transformed);
    return *shared && add_shape(unpacking, shape_transformed(*shared, *place, unpacking->error));
}

bool unpack_mesh(Unpacking *unpacking, const MeshHead *head, const Bytes arrays[MESH_ARRAYS]) {
    MessageMesh mesh = {head, arrays, arrays[ARRAY_POINTS].size / sizeof(float[3])};
    if (!is_consistent(&mesh)) return bad_message(unpacking);
    bool ok = true;
    size_t count = arrays[ARRAY_PLACES].size / sizeof(Transform);
    RtShape *shared = NULL;
    for (size_t i = 0; ok && i < count; i++) {
        Transform place =
            transform_compose(&unpacking->upright, (const Transform *)arrays[ARRAY_PLACES].at + i);
        ok = add_place(unpacking, &mesh, &place, count == 1, &shared);
    }
    rt_shape_release(shared);
    return ok;
}
