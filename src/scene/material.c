#include "scene/material.h"
#include "base/memory.h"
#include "math/floats.h"
#include "scene/check.h"
#include <stdlib.h>

const RtMaterial DEFAULT_MATERIAL = {.kind = MATERIAL_LAMBERTIAN, .flat.color = {0.5F, 0.5F, 0.5F}};

static double amount_of(RtPaint paint) {
    RtVec3 c = paint.color;
    return c.x + ((c.y - c.x) + (c.z - c.x)) / 3; /* exact for a grey */
}

static RtMaterial *material_new(MaterialKind kind, const char *name, RtPaint color, RtPaint amount,
                                RtError *error) {
    RtMaterial *material = allocate(1, sizeof *material, error);
    if (!material) return NULL;
    *material = (RtMaterial){1,
                             kind,
                             {.color_map = paint_map(color),
                              .amount_map = paint_map(amount),
                              .inputs = paint_inputs(color) | paint_inputs(amount)},
                             texture_retain(color.texture),
                             texture_retain(amount.texture),
                             digest_paint(digest_paint(digest_text(0, name), color), amount)};
    /* Where there is a map, this tells how bright a light is. */
    write_floats(material->flat.color, color.texture ? rt_splat(color.texture->brightness)
                                                     : rt_max(color.color, rt_splat(0)));
    if (!amount.texture) material->flat.amount = (float)amount_of(amount);
    return material;
}

static bool check_share(const char *field, RtPaint paint, RtError *error) {
    return paint.texture || check_albedo(field, paint.color, error);
}

static bool check_amount(const char *field, RtPaint paint, double low, double high,
                         RtError *error) {
    return paint.texture || check_range(field, amount_of(paint), low, high, error);
}

RtMaterial *rt_lambertian(RtPaint albedo, RtError *error) {
    if (!check_share("albedo", albedo, error)) return NULL;
    return material_new(MATERIAL_LAMBERTIAN, "lambertian", albedo, rt_amount(0), error);
}

RtMaterial *rt_metal(RtPaint albedo, RtPaint fuzz, RtError *error) {
    if (!check_share("albedo", albedo, error) || !check_amount("fuzz", fuzz, 0, 1, error))
        return NULL;
    return material_new(MATERIAL_METAL, "metal", albedo, fuzz, error);
}

RtMaterial *rt_dielectric(RtPaint ior, RtPaint tint, RtError *error) {
    if (!check_amount("ior", ior, 0.01, 100, error) || !check_share("tint", tint, error))
        return NULL;
    return material_new(MATERIAL_DIELECTRIC, "dielectric", tint, ior, error);
}

RtMaterial *rt_hemisphere(RtPaint albedo, RtError *error) {
    if (!check_share("albedo", albedo, error)) return NULL;
    return material_new(MATERIAL_HEMISPHERE, "hemisphere", albedo, rt_amount(0), error);
}

RtMaterial *rt_normal_material(RtError *error) {
    return material_new(MATERIAL_NORMAL, "normal", rt_amount(0), rt_amount(0), error);
}

RtMaterial *rt_light(RtPaint emit, RtError *error) {
    if (!emit.texture && !check_radiance("emit", emit.color, error)) return NULL;
    return material_new(MATERIAL_LIGHT, "light", emit, rt_amount(0), error);
}

RtMaterial *fog_material(RtPaint albedo, double anisotropy, RtError *error) {
    if (!check_share("albedo", albedo, error) ||
        !check_range("anisotropy", anisotropy, -0.999, 0.999, error))
        return NULL;
    return material_new(MATERIAL_FOG, "fog", albedo, rt_amount(anisotropy), error);
}

RtMaterial *material_retain(RtMaterial *material) {
    if (material) references_add(&material->references);
    return material;
}

void rt_material_release(RtMaterial *material) {
    if (!material || !references_drop(&material->references)) return;
    rt_texture_release(material->color_texture);
    rt_texture_release(material->amount_texture);
    free(material);
}
