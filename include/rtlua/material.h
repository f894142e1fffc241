/* Textures and materials. All are immutable, so threads and frames can share them. */
#pragma once

#include "rtlua/image.h"
#include "rtlua/vec3.h"

#define RT_MAX_TEXTURE_NESTING 100 /* checkers inside one another */

typedef struct RtTexture RtTexture;
typedef struct RtMaterial RtMaterial;

/* A colour or an amount: from the texture if there is one, and else the same everywhere. An amount
 * is the mean of the three channels. */
typedef struct {
    RtVec3 color;
    RtTexture *texture;
} RtPaint;

static inline RtPaint rt_color(RtVec3 color) {
    RtPaint paint = {color, NULL};
    return paint;
}

static inline RtPaint rt_amount(double amount) { return rt_color(rt_splat(amount)); }

/* Cubes of this size in turn. The one from the origin toward (1, 1, 1) is even. */
RtTexture *rt_checker(double size, RtPaint even, RtPaint odd, RtError *error);

/* The book's marble. `scale` is the frequency of its stripes. */
RtTexture *rt_marble(double scale, RtError *error);

/* The first copies the image. With the second, an 8- or 16-bit file is decoded from sRGB where it
 * serves as a colour, and not where it serves as an amount. */
RtTexture *rt_image_texture(const RtImage *image, RtError *error);
RtTexture *rt_file_texture(const char *path, RtError *error);
/* The memory that its own pixels take. */
size_t rt_texture_bytes(const RtTexture *texture);
void rt_texture_release(RtTexture *texture);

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
