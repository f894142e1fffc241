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

/* What fills a clear solid. Where two overlap, the one with the higher priority fills the overlap,
 * or else the smaller one. White light has become `absorb` after `absorb_distance` inside, and a
 * distance of 0 absorbs nothing. */
typedef struct {
    int priority;
    RtVec3 absorb;
    double absorb_distance;
} RtMedium;

/* It absorbs nothing. */
RtMedium rt_medium_default(void);
RtMaterial *rt_dielectric_with(RtPaint ior, RtPaint tint, const RtMedium *medium, RtError *error);

/* With a `dispersion` as in RtPrincipled. */
RtMaterial *rt_dispersive_dielectric(RtPaint ior, RtPaint tint, const RtMedium *medium,
                                     RtPaint dispersion, RtError *error);

/* glTF's metallic-roughness model. The colour and the amounts lie in 0..1, but `ior` in 1..4. */
typedef struct {
    RtPaint color, metallic, roughness, ior, transmission, coat, coat_roughness;
    RtPaint emit; /* radiance, from both sides */
    RtPaint alpha;
    RtPaint normal, bump; /* only textures count: without one there is no such map */
    bool thin;            /* glass is a wall with air on both sides, and bends no light */
    RtMedium medium;      /* of glass that is not thin */
    RtPaint translucency; /* the share of the diffuse light that leaves on the far side */
    RtPaint dispersion;   /* of glass that is not thin: 20 over the Abbe number, in 0..20 */
    RtPaint subsurface;   /* the mean free path of diffuse light under the surface; no texture */

    /* As in glTF's extensions of these names. If all from `specular` on are zero, as in a struct
     * that was filled in before they came, they have their defaults. */
    RtPaint specular, specular_color; /* that colour may be above 1 */
    RtPaint sheen, sheen_roughness;
    RtPaint anisotropy, anisotropy_angle;                        /* in degrees */
    RtPaint iridescence, iridescence_thickness, iridescence_ior; /* in nanometres; in 1..4 */
    RtPaint coat_normal; /* as `normal`, which the coat does not follow */
} RtPrincipled;

/* A member of RtPrincipled, for bindings. The first three types are RtPaints. */
typedef enum {
    RT_FIELD_AMOUNT,
    RT_FIELD_COLOR,
    RT_FIELD_MAP,
    RT_FIELD_FLAG,        /* bool */
    RT_FIELD_INTEGER,     /* int */
    RT_FIELD_LENGTH,      /* double, above 0 */
    RT_FIELD_NUMBER,      /* double */
    RT_FIELD_PLAIN_COLOR, /* RtVec3 */
    RT_FIELD_MATERIAL     /* RtMaterial * */
} RtFieldType;
typedef struct {
    const char *name;
    RtFieldType type;
    size_t offset;
} RtField;

/* All but `medium`. The list ends with a NULL name. */
extern const RtField RT_PRINCIPLED_FIELDS[];

/* Light grey plastic. */
RtPrincipled rt_principled_default(void);
RtMaterial *rt_principled(const RtPrincipled *given, RtError *error);

/* Invisible, except for the shadows that fall on it. */
RtMaterial *rt_shadow_catcher(RtError *error);

/* It also mirrors things by the share `reflect`, but not the background. Both lie in 0..1. */
RtMaterial *rt_reflecting_catcher(RtPaint reflect, RtPaint roughness, RtError *error);

/* Its shadows also fade out toward the picture's edges, over this share of the shorter side. */
RtMaterial *rt_fading_catcher(RtPaint reflect, RtPaint roughness, double fade, RtError *error);

/* The camera, mirrors and gloss see this colour under any light. It is no lamp: to matte neighbours
 * it is a matte surface. */
RtMaterial *rt_unlit(RtPaint color, RtError *error);

/* `b` where the amount is 1. It may hold 64 materials in all, and no shadow catcher. */
RtMaterial *rt_mix(RtMaterial *a, RtMaterial *b, RtPaint amount, RtError *error);

/* Gives off this radiance from both sides, and reflects nothing. */
RtMaterial *rt_light(RtPaint emit, RtError *error);

/* With 1 side, only the front shines: the outside of a closed shape. The back is black. */
RtMaterial *rt_light_with_sides(RtPaint emit, int sides, RtError *error);
RtMaterial *rt_material_retain(RtMaterial *material);
void rt_material_release(RtMaterial *material);

/* Whether they are of one kind and have the same fields. */
bool rt_material_equal(const RtMaterial *a, const RtMaterial *b);

RT_END_API
