/* Catmull and Clark (1978), "Recursively generated B-spline surfaces on arbitrary topological
 * meshes". A finer net has the old vertices, then one for each edge, and then one for each face. */
#include "base/memory.h"
#include "scene/meshing/cage.h"
#include <stdlib.h>

/* What may move. A net of vertices keeps its borders, which are the seams between islands of uv. */
typedef enum { MOVE_NOTHING, MOVE_INSIDE, MOVE_ALL } Freedom;

typedef struct {
    uint32_t faces, sharp_edges;
} Valence;

typedef struct {
    const Faces *faces;
    const Net *net;
    Freedom freedom;
    Edges edges;
    Valence *valences;
} Level;

static bool is_sharp(const Level *level, const Edge *edge) {
    return edge->faces != 2 || level->freedom == MOVE_NOTHING;
}

static bool is_inside(Valence valence) { return valence.faces > 0 && valence.sharp_edges == 0; }

/* A border becomes a B-spline, except at the corner of a single face. */
static bool follows_border(const Level *level, Valence valence) {
    return level->freedom == MOVE_ALL && valence.sharp_edges == 2 && valence.faces > 1;
}

static void count_valences(const Level *level) {
    for (size_t i = 0; i < level->faces->corner_count; i++)
        level->valences[level->net->corners[i]].faces++;
    for (const Edge *edge = level->edges.items; edge < level->edges.items + level->edges.count;
         edge++)
        for (int end = 0; end < 2; end++)
            level->valences[edge->ends[end]].sharp_edges += is_sharp(level, edge);
}

static void add_to(RtVec3 *sum, RtVec3 value) { *sum = rt_add(*sum, value); }

/* Finds the faces' points, and adds them up at the edges and vertices around. */
static void place_faces(const Level *level, const RtVec3 *old, RtVec3 *fine) {
    const uint32_t *corners = level->net->corners;
    RtVec3 *of_edges = fine + level->net->count, *of_faces = of_edges + level->edges.count;
    FOR_CORNERS(c, level->faces) {
        add_to(&of_faces[c.face], rt_scale(old[corners[c.at]], 1.0 / level->faces->sizes[c.face]));
    }
    FOR_CORNERS(c, level->faces) {
        add_to(&of_edges[level->edges.after[c.at]], of_faces[c.face]);
        if (is_inside(level->valences[corners[c.at]]))
            add_to(&fine[corners[c.at]], of_faces[c.face]);
    }
}

/* Finds the edges' points, and adds up each vertex's neighbours. */
static void place_edges(const Level *level, const RtVec3 *old, RtVec3 *fine) {
    for (size_t i = 0; i < level->edges.count; i++) {
        const Edge *edge = &level->edges.items[i];
        RtVec3 ends = rt_add(old[edge->ends[0]], old[edge->ends[1]]),
               *point = &fine[level->net->count + i];
        *point = is_sharp(level, edge) ? rt_scale(ends, 0.5) : rt_scale(rt_add(ends, *point), 0.25);
        for (int end = 0; end < 2; end++)
            if (is_sharp(level, edge) || is_inside(level->valences[edge->ends[end]]))
                add_to(&fine[edge->ends[end]], old[edge->ends[!end]]);
    }
}

static void place_vertices(const Level *level, const RtVec3 *old, RtVec3 *fine) {
    for (size_t i = 0; i < level->net->count; i++) {
        double n = level->valences[i].faces;
        if (is_inside(level->valences[i]))
            fine[i] = rt_add(rt_scale(old[i], (n - 2) / n), rt_scale(fine[i], 1 / (n * n)));
        else if (follows_border(level, level->valences[i]))
            fine[i] = rt_add(rt_scale(old[i], 0.75), rt_scale(fine[i], 0.125));
        else
            fine[i] = old[i];
    }
}

/* Each corner becomes a quad. */
static void write_quads(const Level *level, uint32_t *quad) {
    uint32_t first_edge = (uint32_t)level->net->count;
    FOR_CORNERS(c, level->faces) {
        *quad++ = level->net->corners[c.at];
        *quad++ = first_edge + level->edges.after[c.at];
        *quad++ = first_edge + (uint32_t)(level->edges.count + c.face);
        *quad++ = first_edge + level->edges.after[c.before];
    }
}

static void fill(const Level *level, const Net *fine) {
    count_valences(level);
    write_quads(level, fine->corners);
    for (int i = 0; i < LAYERS; i++) {
        if (!fine->layers[i]) continue;
        place_faces(level, level->net->layers[i], fine->layers[i]);
        place_edges(level, level->net->layers[i], fine->layers[i]);
        place_vertices(level, level->net->layers[i], fine->layers[i]);
    }
}

static bool subdivide_net(const Faces *faces, Net *net, Freedom freedom, RtError *error) {
    Level level = {faces, net, freedom, .valences = allocate(net->count, sizeof(Valence), error)};
    Net fine = {0};
    unsigned layers = 0;
    for (int i = 0; i < LAYERS; i++) layers |= net->layers[i] ? 1U << i : 0;
    bool ok = level.valences && edges_find(&level.edges, faces, net->corners, error) &&
              net_allocate(&fine, net->count + level.edges.count + faces->count,
                           4 * faces->corner_count, layers, error);
    if (ok) fill(&level, &fine);
    edges_free(&level.edges);
    free(level.valences);
    net_free(net);
    *net = fine;
    return ok;
}

static bool subdivide_once(Cage *cage, bool smooth, RtError *error) {
    Faces *faces = &cage->faces;
    if (!subdivide_net(faces, &cage->points, smooth ? MOVE_ALL : MOVE_NOTHING, error) ||
        !subdivide_net(faces, &cage->vertices, smooth ? MOVE_INSIDE : MOVE_NOTHING, error))
        return false;
    free(faces->sizes);
    *faces = (Faces){faces->corner_count, 4 * faces->corner_count,
                     allocate(faces->corner_count, sizeof *faces->sizes, error)};
    for (size_t i = 0; faces->sizes && i < faces->count; i++) faces->sizes[i] = 4;
    for (CagePart *part = cage->parts; part < cage->parts + cage->part_count; part++) {
        part->face_count = part->corner_count;
        part->corner_count *= 4;
    }
    return faces->sizes != NULL;
}

bool cage_subdivide(Cage *cage, int levels, bool smooth, RtError *error) {
    if (smooth) {
        free(cage->vertices.layers[NORMALS]);
        cage->vertices.layers[NORMALS] = NULL;
    }
    for (int i = 0; i < levels; i++)
        if (!subdivide_once(cage, smooth, error)) return false;
    return !smooth || cage_find_normals(cage, 180, error);
}
