/* How polygons hang together. A list of corners has the vertices of all faces in turn. */
#pragma once

#include "base/error.h"
#include "rtlua/vec3.h"
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t count, corner_count;
    uint32_t *sizes;
} Faces;

/* Places in a list of corners: of one corner, of its neighbours, and of the first of its face. */
typedef struct {
    size_t face, first, before, at, after;
} Corner;

static inline Corner corner_opening(const Faces *faces, size_t face, size_t at) {
    return (Corner){face, at, face < faces->count ? at + faces->sizes[face] - 1 : at, at, at + 1};
}

static inline Corner corner_next(const Faces *faces, Corner c) {
    if (c.after == c.first) return corner_opening(faces, c.face + 1, c.at + 1);
    bool is_last = c.after + 1 == c.first + faces->sizes[c.face];
    return (Corner){c.face, c.first, c.at, c.after, is_last ? c.first : c.after + 1};
}

#define FOR_CORNERS(c, faces)                                                                      \
    for (Corner c = corner_opening(faces, 0, 0); (c).face < (faces)->count;                        \
         (c) = corner_next(faces, c))

typedef struct {
    uint32_t ends[2], faces; /* the last is how many have it */
} Edge;

typedef struct {
    size_t count;
    Edge *items;
    uint32_t *after; /* the edge that each corner starts */
} Edges;

/* The edges must be freed even if it fails. */
bool edges_find(Edges *edges, const Faces *faces, const uint32_t *corners, RtError *error);
void edges_free(Edges *edges);

/* Makes the corners that lie in one place, as far as floats can tell, share one of their points.
 * Only those on a border count, so solids that touch stay apart. Sets `is_closed` if that leaves no
 * border. */
bool weld(const Faces *faces, uint32_t *corners, const RtVec3 *points, size_t count,
          bool *is_closed, RtError *error);

/* As long as twice the face's area. */
RtVec3 face_normal(const RtVec3 *points, const uint32_t *corners, uint32_t size);
