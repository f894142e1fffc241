/* Sends meshes, parts and channels, in the same way for every format. */
#pragma once

#include "model/reader/reader.h"
#include <string.h>

/* Some floats for each vertex. */
typedef struct {
    float *first; /* NULL if the mesh has none */
    size_t stride, width;
    bool flips_v; /* these are uvs whose v runs downward */
} Stream;

typedef struct {
    size_t vertex_count, face_count, corner_count;
    const uint32_t *face_sizes; /* or NULL, for triangles */
    const uint32_t *corners;
    Stream streams[VERTEX_ARRAYS]; /* from the points on */
    List moves[MOVE_ARRAYS];       /* of Move */
    bool srgb_colors;
} Packing;

/* Sends it with only the vertices that its faces use, and returns its number. */
uint32_t send_packed(Reader *reader, const Packing *packing);

/* The same for a cloud of points, which has no faces. Only its places and colours count. */
uint32_t send_cloud(Reader *reader, const Packing *packing);

/* The lists are of Look, Transform and float. */
void send_part(Reader *reader, PartHead head, const List *looks, const List *instances,
               const List *weights);
void send_channel(Reader *reader, ChannelHead head, const float *times, size_t time_count,
                  const float *values, size_t value_count);
