#include "scene/meshing/crease.h"
#include "base/memory.h"
#include "math/angle.h"
#include "scene/meshing/topology.h"
#include <stdlib.h>
#include <string.h>

/* The corners of a fan are a tree, whose root is the first of them. */
static uint32_t root_of(uint32_t *parents, size_t corner) {
    while (parents[corner] != corner) corner = parents[corner] = parents[parents[corner]];
    return (uint32_t)corner;
}

static void join(uint32_t *parents, size_t corner, size_t other) {
    uint32_t a = root_of(parents, corner), b = root_of(parents, other);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* The first face that was found on an edge. */
typedef struct {
    RtVec3 normal; /* zero until then */
    uint32_t corners[2];
} Side;

static void join_across_edges(const RtMesh *data, const Faces *faces, const Edges *edges,
                              Side *sides, uint32_t *parents) {
    double least_cosine = cos(radians(data->crease)) - 1e-9;
    RtVec3 normal = {0};
    for (uint32_t i = 0; i < faces->corner_count; i++) parents[i] = i;
    FOR_CORNERS(c, faces) {
        if (c.at == c.first)
            normal =
                rt_unit(face_normal(data->vertices, data->corners + c.at, faces->sizes[c.face]));
        if (data->corners[c.at] == data->corners[c.after]) join(parents, c.at, c.after);
        Side *side = &sides[edges->after[c.at]];
        if (rt_equal(side->normal, rt_splat(0))) {
            *side = (Side){normal, {(uint32_t)c.at, (uint32_t)c.after}};
        } else if (rt_dot(side->normal, normal) >= least_cosine) {
            bool runs_back = data->corners[side->corners[0]] != data->corners[c.at];
            join(parents, c.at, side->corners[runs_back]);
            join(parents, c.after, side->corners[!runs_back]);
        }
    }
}

static bool find_fans(const RtMesh *data, size_t corner_count, uint32_t *parents, RtError *error) {
    Faces faces = {data->face_count, corner_count, (uint32_t *)data->face_sizes};
    Edges edges;
    Side *sides = edges_find(&edges, &faces, data->corners, error)
                      ? allocate(edges.count, sizeof *sides, error)
                      : NULL;
    bool ok = sides != NULL;
    if (ok) join_across_edges(data, &faces, &edges, sides, parents);
    free(sides);
    edges_free(&edges);
    return ok;
}

typedef struct {
    size_t count;
    uint32_t *origins; /* the vertex that each is a copy of */
    char *room;
} Copies;

/* Takes the new array from the room. */
static const void *copied(Copies *copies, const void *items, size_t size) {
    char *array = copies->room;
    if (!items) return NULL;
    for (size_t i = 0; i < copies->count; i++)
        memcpy(array + i * size, (const char *)items + copies->origins[i] * size, size);
    copies->room += copies->count * size;
    return array;
}

/* Each parent comes before its children, so it has its vertex by the time that they ask. */
static RtShape *split_mesh(const RtMesh *data, size_t corner_count, uint32_t *parents,
                           RtMaterial *material, RtError *error) {
    Copies copies = {.origins = parents + corner_count};
    for (size_t i = 0; i < corner_count; i++) {
        if (parents[i] == i) copies.origins[copies.count] = data->corners[i];
        parents[i] = parents[i] == i ? (uint32_t)copies.count++ : parents[parents[i]];
    }
    char *room = copies.room = allocate(copies.count, 4 * sizeof(RtVec3), error);
    if (!room) return NULL;
    RtMesh split = *data;
    split.crease = 0;
    split.corners = parents;
    split.vertex_count = copies.count;
    split.vertices = copied(&copies, data->vertices, sizeof(RtVec3));
    split.moved = copied(&copies, data->moved, sizeof(RtVec3));
    split.colors = copied(&copies, data->colors, sizeof(RtVec3));
    split.uvs = copied(&copies, data->uvs, 2 * sizeof(double));
    RtShape *shape = rt_mesh(&split, material, error);
    free(room);
    return shape;
}

RtShape *creased_mesh(const RtMesh *data, size_t corner_count, RtMaterial *material,
                      RtError *error) {
    uint32_t *parents = allocate(2 * corner_count, sizeof *parents, error);
    RtShape *shape = parents && find_fans(data, corner_count, parents, error)
                         ? split_mesh(data, corner_count, parents, material, error)
                         : NULL;
    free(parents);
    return shape;
}
