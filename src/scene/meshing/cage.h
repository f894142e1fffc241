/* A cage is one or more meshes while they are being worked on. Its faces have two sets of corners.
 * Points give the form, and are shared across seams, so that nothing can crack. Vertices hold what
 * a seam may keep apart, such as uvs. */
#pragma once

#include "scene/meshing/topology.h"
#include "scene/shape.h"

enum { POSITIONS, MOVED };                     /* of points */
enum { NORMALS, UVS, COLORS, EXTRAS, LAYERS }; /* of vertices. Extras are a VertexExtra's three */

typedef struct {
    size_t count;
    uint32_t *corners;
    RtVec3 *layers[LAYERS]; /* any may be NULL */
} Net;

/* A run of faces that becomes one mesh. */
typedef struct {
    size_t face_count, corner_count;
    unsigned layers;   /* a bit for each that it has, besides normals */
    uint32_t contents; /* that it passes on */
    RtMaterial *material;
} CagePart;

typedef struct {
    Faces faces;
    Net points, vertices;
    CagePart *parts;
    size_t part_count;
} Cage;

/* A cage starts as zeros, and must be freed even if making it fails. */
bool cage_of_meshes(Cage *cage, RtShape *const *meshes, size_t count, RtError *error);

/* Quads between rows of points, whose uvs span the unit square. The caller writes the positions. */
bool cage_of_grid(Cage *cage, size_t u_steps, size_t v_steps, RtMaterial *material, RtError *error);

/* Then joins the borders that meet, turns a closed grid outward, and finds its normals. */
bool cage_finish_grid(Cage *cage, RtError *error);

void cage_free(Cage *cage);
void net_free(Net *net);

/* `layers` has a bit for each. */
bool net_allocate(Net *net, size_t count, size_t corner_count, unsigned layers, RtError *error);

/* Drops a corner that lies on the next, and a face that is then left with fewer than three. */
void cage_drop_repeats(Cage *cage);

/* The sum of the normals around each point or vertex of `net`, in a new array. */
RtVec3 *cage_normal_sums(const Cage *cage, const Net *net, RtError *error);

/* Gives the vertices new normals. Those at one point get the same if their present ones are within
 * so many degrees, or where there are none, those of their own faces. A zero normal stays zero. */
bool cage_find_normals(Cage *cage, double degrees, RtError *error);

/* Writes a mesh for each part. If it fails, the caller still releases those that are not NULL. */
bool cage_to_meshes(const Cage *cage, RtShape **meshes, RtError *error);

bool cage_subdivide(Cage *cage, int levels, bool smooth, RtError *error);
