/* Draco's decoder, whose own interface is C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

/* NULL if the bytes are damaged, or if memory runs out. */
DracoMesh *draco_decode(const uint8_t *bytes, size_t size, size_t *vertices, size_t *triangles);
void draco_corners(const DracoMesh *mesh, uint32_t *corners);

/* `width` floats for each vertex, as they are stored. False if there is no such attribute. */
bool draco_values(DracoMesh *mesh, size_t attribute, size_t width, float *values);
void draco_free(DracoMesh *mesh);

#ifdef __cplusplus
}
#endif
