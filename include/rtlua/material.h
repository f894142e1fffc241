/* Materials. All are immutable, so threads and frames can share them. */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/texture.h"

RT_BEGIN_API

typedef struct RtMaterial RtMaterial;

/* Albedo, tint and fuzz lie in 0..1. `ior` is relative to what surrounds the shape. A texture's
 * values are clamped to the range. */
RtMaterial *rt_lambertian(RtPaint albedo, RtError *error);
RtMaterial *rt_metal(RtPaint albedo, RtPaint fuzz, RtError *error);
RtMaterial *rt_dielectric(RtPaint ior, RtPaint tint, RtError *error);
RtMaterial *rt_hemisphere(RtPaint albedo, RtError *error);
RtMaterial *rt_normal_material(RtError *error);

/* glTF's metallic-roughness model. The colour and the amounts lie in 0..1, but `ior` in 1..4. */
typedef struct {
    RtPaint color, metallic, roughness, ior, transmission, coat, coat_roughness;
    RtPaint emit; /* radiance, from both sides */
    RtPaint alpha;
    RtPaint normal, bump; /* only textures count: without one there is no such map */
    bool thin;            /* glass is a wall with air on both sides, and bends no light */
} RtPrincipled;

/* Light grey plastic. */
RtPrincipled rt_principled_default(void);
RtMaterial *rt_principled(const RtPrincipled *fields, RtError *error);

/* Invisible, except for the shadows that fall on it. */
RtMaterial *rt_shadow_catcher(RtError *error);

/* Gives off this radiance from both sides, and reflects nothing. */
RtMaterial *rt_light(RtPaint emit, RtError *error);
void rt_material_release(RtMaterial *material);

RT_END_API
