/* Making cages, and their normals. */
#include "scene/meshing/cage.h"
#include "base/memory.h"
#include "math/angle.h"
#include "rtlua/meshing.h"
#include <stdlib.h>

bool net_allocate(Net *net, size_t count, size_t corner_count, unsigned layers, RtError *error) {
    *net = (Net){.count = count, .corners = allocate(corner_count, sizeof *net->corners, error)};
    for (int i = 0; i < LAYERS; i++) {
        if (!(layers >> i & 1)) continue;
        net->layers[i] = allocate(count, sizeof(RtVec3), error);
        if (!net->layers[i]) return false;
    }
    return net->corners != NULL;
}

void net_free(Net *net) {
    free(net->corners);
    for (int i = 0; i < LAYERS; i++) free(net->layers[i]);
}

void cage_free(Cage *cage) {
    free(cage->faces.sizes);
    net_free(&cage->points);
    net_free(&cage->vertices);
    free(cage->parts);
}

bool cage_of_grid(Cage *cage, size_t u_steps, size_t v_steps, RtMaterial *material,
                  RtError *error) {
    if ((double)u_steps * (double)v_steps > RT_MAX_MADE_FACES)
        return FAIL(error, "it would have too many faces: the limit is %d", RT_MAX_MADE_FACES);
    size_t faces = u_steps * v_steps, row = u_steps + 1, count = row * (v_steps + 1);
    cage->faces = (Faces){faces, 4 * faces, allocate(faces, sizeof(uint32_t), error)};
    cage->parts = allocate(1, sizeof *cage->parts, error);
    if (!cage->faces.sizes || !cage->parts ||
        !net_allocate(&cage->points, count, 4 * faces, 1 << POSITIONS, error) ||
        !net_allocate(&cage->vertices, count, 4 * faces, 1 << UVS, error))
        return false;
    cage->parts[cage->part_count++] = (CagePart){faces, 4 * faces, 1 << UVS, 0, material};
    for (size_t v = 0; v <= v_steps; v++)
        for (size_t u = 0; u <= u_steps; u++)
            cage->vertices.layers[UVS][v * row + u] =
                rt_vec3((double)u / (double)u_steps, (double)v / (double)v_steps, 0);
    for (size_t face = 0; face < faces; face++) {
        size_t first = face + face / u_steps,
               quad[] = {first, first + 1, first + row + 1, first + row};
        cage->faces.sizes[face] = 4;
        for (size_t i = 0; i < 4; i++)
            cage->points.corners[4 * face + i] = cage->vertices.corners[4 * face + i] =
                (uint32_t)quad[i];
    }
    return true;
}

/* Moves a face's corners back to `to`, and returns how many it keeps. */
static uint32_t keep_distinct(Cage *cage, size_t from, uint32_t size, size_t to) {
    const RtVec3 *positions = cage->points.layers[POSITIONS];
    uint32_t *points = cage->points.corners, *vertices = cage->vertices.corners, kept = 0;
    RtVec3 first = positions[points[from]];
    for (size_t at = from; at < from + size; at++) {
        if (rt_equal(positions[points[at]],
                     at + 1 < from + size ? positions[points[at + 1]] : first))
            continue;
        points[to + kept] = points[at];
        vertices[to + kept++] = vertices[at];
    }
    return kept < 3 ? 0 : kept;
}

void cage_drop_repeats(Cage *cage) {
    Faces kept = {0, 0, cage->faces.sizes};
    size_t face = 0, from = 0;
    for (CagePart *part = cage->parts; part < cage->parts + cage->part_count; part++) {
        Faces before = kept;
        for (size_t end = face + part->face_count; face < end; face++) {
            uint32_t size = kept.sizes[face],
                     left = keep_distinct(cage, from, size, kept.corner_count);
            if (left) kept.sizes[kept.count++] = left;
            kept.corner_count += left;
            from += size;
        }
        part->face_count = kept.count - before.count;
        part->corner_count = kept.corner_count - before.corner_count;
    }
    cage->faces = kept;
}

/* A face counts at each corner by its angle there. */
RtVec3 *cage_normal_sums(const Cage *cage, const Net *net, RtError *error) {
    RtVec3 *sums = allocate(net->count, sizeof *sums, error), normal = {0};
    const RtVec3 *positions = cage->points.layers[POSITIONS];
    const uint32_t *points = cage->points.corners;
    if (!sums) return NULL;
    FOR_CORNERS(c, &cage->faces) {
        if (c.at == c.first)
            normal = rt_unit(face_normal(positions, points + c.at, cage->faces.sizes[c.face]));
        RtVec3 here = positions[points[c.at]], ahead = rt_sub(positions[points[c.after]], here),
               behind = rt_sub(positions[points[c.before]], here);
        double angle = angle_between(ahead, behind);
        RtVec3 *sum = &sums[net->corners[c.at]];
        *sum = rt_add(*sum, rt_scale(normal, angle));
    }
    return sums;
}

/* The vertices at a point that get the same normal have the first of them as their leader. The
 * leaders at a point are a linked list. All these are 1 more than a vertex's number. */
typedef struct {
    uint32_t *leader, *next, *first_at_point;
} Leaders;

static void pool_sums(const Cage *cage, double least_cosine, const Leaders *leaders, RtVec3 *sums) {
    const RtVec3 *normals = cage->vertices.layers[NORMALS];
    for (size_t i = 0; i < cage->faces.corner_count; i++) {
        uint32_t vertex = cage->vertices.corners[i];
        if (leaders->leader[vertex] || rt_equal(normals[vertex], rt_splat(0))) continue;
        uint32_t *link = &leaders->first_at_point[cage->points.corners[i]];
        while (*link && rt_dot(normals[*link - 1], normals[vertex]) < least_cosine)
            link = &leaders->next[*link - 1];
        if (*link)
            sums[*link - 1] = rt_add(sums[*link - 1], sums[vertex]);
        else
            *link = vertex + 1;
        leaders->leader[vertex] = *link;
    }
}

bool cage_find_normals(Cage *cage, double degrees, RtError *error) {
    size_t count = cage->vertices.count;
    RtVec3 *sums = cage_normal_sums(cage, &cage->vertices, error),
           *given = cage->vertices.layers[NORMALS];
    RtVec3 *normals = cage->vertices.layers[NORMALS] =
        given ? given : allocate(count, sizeof *normals, error);
    uint32_t *links = allocate(2 * count + cage->points.count, sizeof *links, error);
    bool ok = sums && normals && links;
    if (ok) {
        Leaders leaders = {links, links + count, links + 2 * count};
        for (size_t i = 0; i < count; i++) normals[i] = rt_unit(given ? given[i] : sums[i]);
        pool_sums(cage, cos(radians(degrees)), &leaders, sums);
        for (size_t i = 0; i < count; i++)
            if (leaders.leader[i]) normals[i] = sums[leaders.leader[i] - 1];
    }
    free(sums);
    free(links);
    return ok;
}
