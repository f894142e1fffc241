/* From the arrays of a mesh to its shape. */
#include "math/extent.h"
#include "math/floats.h"
#include "model/spacing.h"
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

static float tame_uv(Bytes array, size_t i) {
    float value = ((const float *)array.at)[i];
    return fabsf(value) < 1e9F ? value : 0;
}

/* `room` has four RtVec3 for each vertex, and what is not needed of it is never touched. */
static RtMesh read_vertices(const MessageMesh *mesh, const Transform *place, RtVec3 *room) {
    const Bytes *arrays = mesh->arrays;
    size_t count = mesh->vertex_count;
    RtVec3 *normals = arrays[ARRAY_NORMALS].size ? room + count : NULL;
    RtVec3 *colors = arrays[ARRAY_COLORS].size ? room + 2 * count : NULL;
    double *uvs = arrays[ARRAY_UVS].size ? (double *)(room + 3 * count) : NULL;
    Transform cofactors = transform_cofactors(place);
    double side = transform_stretch(place) < 0 ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
        room[i] = transform_point(place, triple_at(arrays[ARRAY_POINTS], i));
        if (normals)
            normals[i] = finite_or_zero(transform_direction(
                &cofactors, rt_scale(triple_at(arrays[ARRAY_NORMALS], i), side)));
    }
    if (colors) read_colors(mesh, colors);
    for (size_t i = 0; uvs && i < 2 * count; i++) uvs[i] = (double)tame_uv(arrays[ARRAY_UVS], i);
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

static bool add_extras(const MessageMesh *mesh, Mesh *shape, RtError *error) {
    Bytes uvs = mesh->arrays[ARRAY_SECOND_UVS], alphas = mesh->arrays[ARRAY_ALPHAS];
    if (!shape->details || (!uvs.size && !alphas.size)) return true;
    shape->extras = allocate(mesh->vertex_count, sizeof *shape->extras, error);
    if (!shape->extras) return false;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        shape->extras[i] = (VertexExtra){
            .u = uvs.size ? tame_uv(uvs, 2 * i) : NAN,
            .v = uvs.size ? tame_uv(uvs, 2 * i + 1) : NAN,
            .alpha = alphas.size ? fminf(fmaxf(((const float *)alphas.at)[i], 0), 1) : 1};
    RtShape *base = &shape->compound.base;
    base->digest =
        digest_bytes(base->digest, shape->extras, mesh->vertex_count * sizeof(VertexExtra));
    return true;
}

/* Where a tangent is zero, its face's own stands in. */
static bool add_tangents(const MessageMesh *mesh, const Transform *place, bool is_mirrored,
                         Mesh *shape, RtError *error) {
    const float *given = (const float *)mesh->arrays[ARRAY_TANGENTS].at;
    if (!shape->details || !mesh->arrays[ARRAY_TANGENTS].size) return true;
    shape->tangents = allocate(mesh->vertex_count, sizeof *shape->tangents, error);
    if (!shape->tangents) return false;
    for (size_t i = 0; i < mesh->vertex_count; i++, given += 4) {
        RtVec3 direction = finite_or_zero(rt_unit(transform_direction(place, read_floats(given))));
        if (rt_equal(direction, rt_splat(0))) continue;
        write_floats(shape->tangents[i].direction, direction);
        shape->tangents[i].weight = (given[3] < 0) == is_mirrored ? RIGHT_HANDED : LEFT_HANDED;
    }
    RtShape *base = &shape->compound.base;
    base->digest =
        digest_bytes(base->digest, shape->tangents, mesh->vertex_count * sizeof(VertexTangent));
    return true;
}

/* Scanners write NaN where they saw nothing. `room` is as read_vertices left it. */
static RtShape *cloud_of(const RtMesh *data, RtVec3 *room, RtMaterial *material, RtError *error) {
    RtVec3 *colors = data->colors ? room + 2 * data->vertex_count : NULL;
    RtBalls balls = {.centers = room, .colors = colors};
    for (size_t i = 0; i < data->vertex_count; i++) {
        if (!rt_finite(room[i])) continue;
        if (colors) colors[balls.count] = colors[i];
        room[balls.count++] = room[i];
    }
    balls.radius = radius_to_cover(room, balls.count);
    return rt_points(&balls, material, error);
}

static RtShape *mesh_of(Unpacking *unpacking, const MessageMesh *mesh, uint32_t material_number,
                        const Transform *place, bool is_mirrored) {
    const Bytes *arrays = mesh->arrays;
    RtVec3 *room = allocate(mesh->vertex_count, 4 * sizeof *room, unpacking->error);
    uint32_t *reversed = allocate(arrays[ARRAY_CORNERS].size, 1, unpacking->error);
    RtShape *shape = NULL;
    if (room && reversed) {
        RtMesh data = read_vertices(mesh, place, room);
        data.face_count = arrays[ARRAY_FACE_SIZES].size / sizeof(uint32_t);
        data.face_sizes = (const uint32_t *)arrays[ARRAY_FACE_SIZES].at;
        data.corners = (const uint32_t *)arrays[ARRAY_CORNERS].at;
        if (is_mirrored) {
            reverse_faces(&data, reversed);
            data.corners = reversed;
        }
        RtMaterial *material = NULL;
        if (unpack_material(unpacking, material_number, diagonal_of(&data), &material))
            shape = data.face_count ? rt_mesh(&data, material, unpacking->error)
                                    : cloud_of(&data, room, material, unpacking->error);
    }
    free(room);
    free(reversed);
    return shape;
}

RtShape *build_mesh(Unpacking *unpacking, const Look *look, const Bytes arrays[MESH_ARRAYS],
                    const Transform *place, bool is_mirrored) {
    const ModelFile *file = unpacking->file;
    MessageMesh mesh = {head_of(file, RECORD_MESH, look->mesh), arrays,
                        floats_in(arrays[ARRAY_POINTS]) / 3};
    is_mirrored ^= transform_stretch(place) < 0;
    RtShape *shape = mesh_of(unpacking, &mesh, look->material, place, is_mirrored);
    if (!shape || (shape->form == FORM_MESH &&
                   !(add_extras(&mesh, (Mesh *)shape, unpacking->error) &&
                     add_tangents(&mesh, place, is_mirrored, (Mesh *)shape, unpacking->error)))) {
        rt_shape_release(shape);
        return NULL;
    }
    unpacking->bytes +=
        mesh.vertex_count * (sizeof(RtVec3) + sizeof(Vertex)) + arrays[ARRAY_CORNERS].size;
    shape->contents |= HAS_MODEL | (count_of(file, RECORD_REVISED) ? HAS_REVISED_MODEL : 0);
    return shape;
}
