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

/* Where there is a map, this tells how bright a light is. */
static RtVec3 mean_color(RtPaint paint) {
    return paint.texture ? rt_splat(paint.texture->brightness) : rt_max(paint.color, rt_splat(0));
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
                             digest_paint(digest_paint(digest_text(0, name), color), amount),
                             NULL,
                             kind == MATERIAL_CATCHER      ? HAS_CATCHER
                             : kind == MATERIAL_DIELECTRIC ? HAS_GLASS
                                                           : 0};
    write_floats(material->flat.color, mean_color(color));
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

RtMaterial *rt_shadow_catcher(RtError *error) {
    return material_new(MATERIAL_CATCHER, "shadow_catcher", rt_amount(1), rt_amount(0), error);
}

RtMaterial *rt_light(RtPaint emit, RtError *error) {
    if (!emit.texture && !check_radiance("emit", emit.color, error)) return NULL;
    return material_new(MATERIAL_LIGHT, "light", emit, rt_amount(0), error);
}

RtPrincipled rt_principled_default(void) {
    return (RtPrincipled){.color = rt_amount(0.8),
                          .roughness = rt_amount(0.5),
                          .ior = rt_amount(1.5),
                          .coat_roughness = rt_amount(0.03),
                          .alpha = rt_amount(1)};
}

static bool check_principled(const RtPrincipled *p, RtError *error) {
    return check_share("color", p->color, error) &&
           check_amount("metallic", p->metallic, 0, 1, error) &&
           check_amount("roughness", p->roughness, 0, 1, error) &&
           check_amount("ior", p->ior, 1, (double)MOST_IOR, error) &&
           check_amount("transmission", p->transmission, 0, 1, error) &&
           check_amount("coat", p->coat, 0, 1, error) &&
           check_amount("coat_roughness", p->coat_roughness, 0, 1, error) &&
           check_amount("alpha", p->alpha, 0, 1, error) &&
           (p->emit.texture || check_radiance("emit", p->emit.color, error));
}

static bool may_be_above(RtPaint paint, double limit) {
    return paint.texture || amount_of(paint) > limit;
}

static bool may_be_below(RtPaint paint, double limit) {
    return paint.texture || amount_of(paint) < limit;
}

static uint32_t contents_of(const RtPrincipled *p) {
    bool is_mirror = may_be_above(p->metallic, 0) && may_be_below(p->roughness, 0.1);
    return (may_be_below(p->alpha, 1) ? HAS_CUTOUT : 0) | (is_mirror ? HAS_BLURRED_MIRROR : 0) |
           (may_be_above(p->transmission, 0) ? (p->thin ? HAS_THIN_GLASS : HAS_GLASS) : 0);
}

RtMaterial *rt_principled(const RtPrincipled *fields, RtError *error) {
    if (!check_principled(fields, error)) return NULL;
    MaterialKind kind =
        rt_largest(mean_color(fields->emit)) > 0 ? MATERIAL_EMISSIVE : MATERIAL_PRINCIPLED;
    RtMaterial *material = material_new(kind, "principled", fields->color, rt_amount(0), error);
    Principled *more = material ? allocate(1, sizeof *more, error) : NULL;
    if (!more) {
        rt_material_release(material);
        return NULL;
    }
    material->principled = more;
    material->contents = contents_of(fields);
    material->flat.principled = &more->flat;
    write_floats(more->flat.emit, mean_color(fields->emit));
    const RtPaint paints[FIELD_COUNT] = {fields->metallic, fields->roughness,
                                         fields->ior,      fields->transmission,
                                         fields->coat,     fields->coat_roughness,
                                         fields->alpha,    fields->emit,
                                         fields->normal,   fields->bump};
    for (int field = 0; field < FIELD_COUNT; field++) {
        RtPaint paint = paints[field];
        if (field < FIELD_EMIT && !paint.texture)
            more->flat.amounts[field] = (float)amount_of(paint);
        more->flat.maps[field] = paint_map(paint);
        more->textures[field] = texture_retain(paint.texture);
        material->flat.inputs |= paint_inputs(paint);
        material->digest = digest_paint(material->digest, paint);
    }
    more->flat.thin = fields->thin;
    if (fields->thin) material->digest = digest_text(material->digest, "thin");
    return material;
}

bool material_has_maps(const RtMaterial *material) {
    for (int field = 0; material->principled && field < FIELD_COUNT; field++)
        if (material->principled->textures[field]) return true;
    return material->color_texture || material->amount_texture;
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
    for (int field = 0; material->principled && field < FIELD_COUNT; field++)
        rt_texture_release(material->principled->textures[field]);
    free(material->principled);
    free(material);
}
