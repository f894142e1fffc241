/* From meshes to a cage, and back. */
#include "base/memory.h"
#include "math/floats.h"
#include "scene/meshing/cage.h"
#include <stdlib.h>

static unsigned layers_of(const Mesh *mesh) {
    return (mesh->details && mesh->vertex_count && !isnan(mesh->details->u) ? 1 << UVS : 0) |
           (mesh->compound.base.contents & HAS_VERTEX_COLORS ? 1 << COLORS : 0) |
           (mesh->extras ? 1 << EXTRAS : 0);
}

static void add_vertices(Cage *cage, const Mesh *mesh, size_t first) {
    RtVec3 *const *layers = cage->vertices.layers;
    RtVec3 *moved = cage->points.layers[MOVED];
    unsigned own = layers_of(mesh);
    for (size_t i = 0, to = first; i < mesh->vertex_count; i++, to++) {
        cage->points.layers[POSITIONS][to] = mesh->vertices[i];
        if (moved) moved[to] = mesh->moved ? mesh->moved[i] : mesh->vertices[i];
        if (!mesh->details) continue;
        const Vertex *vertex = &mesh->details[i];
        layers[NORMALS][to] = read_floats(vertex->normal);
        if (own & 1 << UVS) layers[UVS][to] = rt_vec3((double)vertex->u, (double)vertex->v, 0);
        if (own & 1 << COLORS) layers[COLORS][to] = read_floats(vertex->color);
        if (mesh->extras)
            layers[EXTRAS][to] = rt_vec3((double)mesh->extras[i].u, (double)mesh->extras[i].v,
                                         (double)mesh->extras[i].alpha);
    }
}

static void add_face(Cage *cage, size_t first_vertex, const uint32_t *corners, uint32_t size) {
    Faces *faces = &cage->faces;
    faces->sizes[faces->count++] = size;
    for (uint32_t i = 0; i < size; i++, faces->corner_count++)
        cage->points.corners[faces->corner_count] = cage->vertices.corners[faces->corner_count] =
            (uint32_t)first_vertex + corners[i];
}

static void add_faces(Cage *cage, const Mesh *mesh, size_t first_vertex) {
    if (mesh->polygons) {
        const uint32_t *corners = mesh->polygons + mesh->face_count;
        for (size_t i = 0; i < mesh->face_count; corners += mesh->polygons[i++])
            add_face(cage, first_vertex, corners, mesh->polygons[i]);
        return;
    }
    for (size_t i = 0; i < mesh->compound.base.primitives; i++) {
        const uint32_t *c = mesh->pairs[i].corners;
        if (mesh->corner_count == 4 * mesh->face_count) {
            add_face(cage, first_vertex, c, 4);
            continue;
        }
        add_face(cage, first_vertex, (uint32_t[]){c[0], c[1], c[3]}, 3);
        if (c[2] != c[1]) add_face(cage, first_vertex, (uint32_t[]){c[2], c[3], c[1]}, 3);
    }
}

static bool make_room(Cage *cage, RtShape *const *meshes, size_t count, RtError *error) {
    size_t faces = 0, corners = 0, vertices = 0;
    unsigned layers = 1 << NORMALS, point_layers = 1 << POSITIONS;
    for (size_t i = 0; i < count; i++) {
        const Mesh *mesh = (const Mesh *)meshes[i];
        faces += mesh->face_count;
        corners += mesh->corner_count;
        vertices += mesh->vertex_count;
        layers |= layers_of(mesh);
        point_layers |= mesh->moved ? 1 << MOVED : 0;
    }
    if (vertices > RT_MAX_MESH_SIZE)
        return FAIL(error, "it has too many vertices: the limit is %d", RT_MAX_MESH_SIZE);
    cage->faces.sizes = allocate(faces, sizeof *cage->faces.sizes, error);
    cage->parts = allocate(count, sizeof *cage->parts, error);
    return cage->faces.sizes && cage->parts &&
           net_allocate(&cage->points, vertices, corners, point_layers, error) &&
           net_allocate(&cage->vertices, vertices, corners, layers, error);
}

bool cage_of_meshes(Cage *cage, RtShape *const *meshes, size_t count, RtError *error) {
    if (!make_room(cage, meshes, count, error)) return false;
    for (size_t i = 0, first_vertex = 0; i < count; i++) {
        const Mesh *mesh = (const Mesh *)meshes[i];
        Faces before = cage->faces;
        add_vertices(cage, mesh, first_vertex);
        add_faces(cage, mesh, first_vertex);
        first_vertex += mesh->vertex_count;
        cage->parts[cage->part_count++] = (CagePart){
            cage->faces.count - before.count, cage->faces.corner_count - before.corner_count,
            layers_of(mesh), meshes[i]->contents & HAS_MODEL, meshes[i]->material};
    }
    bool is_closed = false;
    if (!weld(&cage->faces, cage->points.corners, cage->points.layers[POSITIONS],
              cage->points.count, &is_closed, error))
        return false;
    cage_drop_repeats(cage);
    return true;
}

/* The arrays of an RtMesh. They have room for the whole cage, and serve each part in turn. */
typedef struct {
    uint32_t *numbers; /* of each of the cage's vertices in its part, from 1 */
    uint32_t *corners;
    RtVec3 *positions, *moved, *layers[LAYERS];
    double *uvs;
} Arrays;

/* Returns the count of the vertices that these corners use. */
static size_t gather(const Cage *cage, size_t first, size_t count, const Arrays *arrays) {
    RtVec3 *const *layers = cage->vertices.layers;
    uint32_t used = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = cage->vertices.corners[first + i];
        if (!arrays->numbers[vertex]) {
            uint32_t point = cage->points.corners[first + i];
            arrays->positions[used] = cage->points.layers[POSITIONS][point];
            if (arrays->moved) arrays->moved[used] = cage->points.layers[MOVED][point];
            for (int layer = 0; layer < LAYERS; layer++)
                if (layers[layer] && layer != UVS)
                    arrays->layers[layer][used] = layers[layer][vertex];
            if (layers[UVS]) {
                arrays->uvs[2 * (size_t)used] = layers[UVS][vertex].x;
                arrays->uvs[2 * (size_t)used + 1] = layers[UVS][vertex].y;
            }
            arrays->numbers[vertex] = ++used;
        }
        arrays->corners[i] = arrays->numbers[vertex] - 1;
    }
    return used;
}

static bool add_extras(Mesh *mesh, const RtVec3 *extras, RtError *error) {
    mesh->extras = allocate(mesh->vertex_count, sizeof *mesh->extras, error);
    if (!mesh->extras) return false;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->extras[i] =
            (VertexExtra){(float)extras[i].x, (float)extras[i].y, (float)extras[i].z, 0};
    RtShape *shape = &mesh->compound.base;
    shape->digest =
        digest_bytes(shape->digest, mesh->extras, mesh->vertex_count * sizeof *mesh->extras);
    return true;
}

static bool write_parts(const Cage *cage, const Arrays *arrays, RtShape **meshes, RtError *error) {
    size_t face = 0, corner = 0;
    for (size_t i = 0; i < cage->part_count; i++) {
        const CagePart *part = &cage->parts[i];
        RtMesh data = {.vertex_count = gather(cage, corner, part->corner_count, arrays),
                       .face_count = part->face_count,
                       .vertices = arrays->positions,
                       .normals = arrays->layers[NORMALS],
                       .colors = part->layers & 1 << COLORS ? arrays->layers[COLORS] : NULL,
                       .uvs = part->layers & 1 << UVS ? arrays->uvs : NULL,
                       .face_sizes = cage->faces.sizes + face,
                       .corners = arrays->corners,
                       .moved = arrays->moved};
        meshes[i] = rt_mesh(&data, part->material, error);
        if (!meshes[i]) return false;
        meshes[i]->contents |= part->contents;
        if (part->layers & 1 << EXTRAS &&
            !add_extras((Mesh *)meshes[i], arrays->layers[EXTRAS], error))
            return false;
        face += part->face_count;
        corner += part->corner_count;
    }
    return true;
}

bool cage_to_meshes(const Cage *cage, RtShape **meshes, RtError *error) {
    size_t count = cage->vertices.count;
    uint32_t *indices = allocate(count + cage->faces.corner_count, sizeof *indices, error);
    /* What is not needed of this is never touched. */
    RtVec3 *room = allocate(count, (2 + LAYERS) * sizeof *room, error);
    bool ok = indices && room;
    if (ok) {
        Arrays arrays = {.numbers = indices, .corners = indices + count, .positions = room};
        for (size_t i = 0; i < LAYERS; i++) arrays.layers[i] = room + (i + 2) * count;
        if (cage->points.layers[MOVED]) arrays.moved = room + count;
        arrays.uvs = (double *)arrays.layers[UVS];
        ok = write_parts(cage, &arrays, meshes, error);
    }
    free(indices);
    free(room);
    return ok;
}
