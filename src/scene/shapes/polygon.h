/* Cutting a polygon into triangles that run the same way round. It may be concave. */
#pragma once

#include "base/error.h"
#include "rtlua/vec3.h"
#include <stdint.h>

typedef void TriangleSink(void *context, uint32_t a, uint32_t b, uint32_t c);

/* `corners` are three or more indices of `vertices`. The sink gets at most count - 2 triangles. */
bool polygon_cut(const RtVec3 *vertices, const uint32_t *corners, uint32_t count,
                 TriangleSink *sink, void *context, RtError *error);
