/* Materials. All are immutable, so threads and frames can share them. */
#pragma once

#include "rtlua/texture.h"

typedef struct RtMaterial RtMaterial;

/* Albedo, tint and fuzz lie in 0..1. `ior` is relative to what surrounds the shape. A texture's
 * values are cut to the range. */
RtMaterial *rt_lambertian(RtPaint albedo, RtError *error);
RtMaterial *rt_metal(RtPaint albedo, RtPaint fuzz, RtError *error);
RtMaterial *rt_dielectric(RtPaint ior, RtPaint tint, RtError *error);
RtMaterial *rt_hemisphere(RtPaint albedo, RtError *error);
RtMaterial *rt_normal_material(RtError *error);

/* Gives off this radiance from both sides, and reflects nothing. */
RtMaterial *rt_light(RtPaint emit, RtError *error);
void rt_material_release(RtMaterial *material);
