/* What all materials share, and those of the books. */
#include "scene/material.h"
#include "base/memory.h"
#include "math/floats.h"
#include "scene/check.h"
#include <stdlib.h>

const RtMaterial DEFAULT_MATERIAL = {.kind = MATERIAL_LAMBERTIAN, .flat.color = {0.5F, 0.5F, 0.5F}};

RtMaterial *material_with_fields(RtMaterial *material, RtError *error) {
    if (!material || material->fields) return material;
    material->fields = allocate(1, sizeof *material->fields, error);
    if (!material->fields) {
        rt_material_release(material);
        return NULL;
    }
    material->flat.fields = &material->fields->flat;
    material->fields->flat.values.alpha = 1;
    return material;
}

void material_set_map(RtMaterial *material, MaterialField field, RtPaint paint) {
    material->fields->textures[field] = texture_retain(paint.texture);
    material->fields->flat.maps[field] = paint_map(paint);
    material->fields->flat.mapped |= (uint32_t)(paint.texture != NULL) << field;
    material->flat.inputs |= paint_inputs(paint);
}

RtPaint material_paint(const RtMaterial *material, MaterialField field, RtVec3 color) {
    RtTexture *texture = material->fields ? material->fields->textures[field] : NULL;
    if (!texture) return rt_color(color);
    bool is_weighted = texture->flat.kind == TEXTURE_IMAGE && texture->flat.image.coverage;
    return (RtPaint){.texture = is_weighted ? texture->viewed : texture};
}

RtMaterial *material_new(MaterialKind kind, const char *name, RtPaint color, RtPaint amount,
                         RtError *error) {
    RtMaterial *material = allocate(1, sizeof *material, error);
    if (!material) return NULL;
    *material = (RtMaterial){
        .references = 1, .kind = kind, .color = color.color, .amount = paint_amount(amount)};
    material_set_digest(material, digest_paint(digest_paint(digest_text(0, name), color), amount));
    write_floats(material->flat.color, paint_mean(color));
    if (!amount.texture) material->flat.amount = (float)paint_amount(amount);
    if (kind >= MATERIAL_EMISSIVE) material->flat.traits = TRAIT_EMITTING;
    if (!color.texture && !amount.texture) return material;
    material = material_with_fields(material, error);
    if (!material) return NULL;
    material_set_map(material, FIELD_COLOR, color);
    material_set_map(material, FIELD_AMOUNT, amount);
    return material;
}

static bool check_share(const char *field, RtPaint paint, RtError *error) {
    return paint.texture || check_albedo(field, paint.color, error);
}

static bool check_amount(const char *field, RtPaint paint, double low, double high,
                         RtError *error) {
    return paint.texture || check_range(field, paint_amount(paint), low, high, error);
}

RtMaterial *rt_lambertian(RtPaint albedo, RtError *error) {
    if (!check_share("albedo", albedo, error)) return NULL;
    return material_new(MATERIAL_LAMBERTIAN, "lambertian", albedo, rt_amount(0), error);
}

RtMaterial *rt_metal(RtPaint albedo, RtPaint fuzz, RtError *error) {
    if (!check_share("albedo", albedo, error) || !check_amount("fuzz", fuzz, 0, 1, error))
        return NULL;
    RtMaterial *material = material_new(MATERIAL_METAL, "metal", albedo, fuzz, error);
    if (material && material->flat.amount < CASTER_FUZZ) {
        material->flat.traits = TRAIT_CASTER;
        material->contents |= HAS_CASTER;
    }
    return material;
}

RtMaterial *rt_dielectric_with(RtPaint ior, RtPaint tint, const RtMedium *medium, RtError *error) {
    if (!check_amount("ior", ior, 0.01, 100, error) || !check_share("tint", tint, error))
        return NULL;
    RtMaterial *material = material_new(MATERIAL_DIELECTRIC, "dielectric", tint, ior, error);
    if (!material) return NULL;
    material->flat.traits = TRAIT_TRANSMISSIVE | TRAIT_MEDIUM | TRAIT_CASTER;
    material->contents |= HAS_GLASS | HAS_CASTER;
    return material_with_medium(material, ior, medium, error);
}

RtMaterial *rt_dielectric(RtPaint ior, RtPaint tint, RtError *error) {
    return rt_dielectric_with(ior, tint, (RtMedium[]){rt_medium_default()}, error);
}

RtMaterial *rt_hemisphere(RtPaint albedo, RtError *error) {
    if (!check_share("albedo", albedo, error)) return NULL;
    return material_new(MATERIAL_HEMISPHERE, "hemisphere", albedo, rt_amount(0), error);
}

RtMaterial *rt_normal_material(RtError *error) {
    return material_new(MATERIAL_NORMAL, "normal", rt_amount(0), rt_amount(0), error);
}

RtMaterial *rt_fading_catcher(RtPaint reflect, RtPaint roughness, double fade, RtError *error) {
    if (!check_amount("reflect", reflect, 0, 1, error) ||
        !check_amount("roughness", roughness, 0, 1, error) ||
        !check_range("fade", fade, 0, 0.5, error))
        return NULL;
    RtMaterial *material = material_with_fields(
        material_new(MATERIAL_CATCHER, "shadow_catcher", rt_amount(1), reflect, error), error);
    if (!material) return NULL;
    material_set_field(material, FIELD_ROUGHNESS, roughness);
    material->fields->fade = fade;
    material->fields->flat.fade = (float)fade;
    if (fade > 0)
        material_set_digest(material, DIGEST_NUMBERS(digest_text(material->digest, "fade"), fade));
    material->flat.traits = TRAIT_CATCHER;
    material->contents = HAS_CATCHER;
    if (!reflect.texture && paint_amount(reflect) == 0) return material;
    material_set_digest(material, digest_paint(material->digest, roughness));
    material->flat.traits |= TRAIT_REFLECTING_CATCHER;
    material->contents |= HAS_REFLECTING_CATCHER;
    return material;
}

RtMaterial *rt_reflecting_catcher(RtPaint reflect, RtPaint roughness, RtError *error) {
    return rt_fading_catcher(reflect, roughness, 0, error);
}

RtMaterial *rt_shadow_catcher(RtError *error) {
    return rt_reflecting_catcher(rt_amount(0), rt_amount(0.1), error);
}

/* Its amount is the number of its sides that are dark. */
RtMaterial *rt_light_with_sides(RtPaint emit, int sides, RtError *error) {
    if ((!emit.texture && !check_radiance("emit", emit.color, error)) ||
        !check_range("sides", sides, 1, 2, error))
        return NULL;
    RtMaterial *material = material_new(MATERIAL_LIGHT, "light", emit, rt_amount(2 - sides), error);
    if (material && sides == 1) material->flat.traits |= TRAIT_ONE_SIDED;
    return material;
}

RtMaterial *rt_light(RtPaint emit, RtError *error) { return rt_light_with_sides(emit, 2, error); }

RtMaterial *rt_unlit(RtPaint color, RtError *error) {
    if (!color.texture && !check_radiance("color", color.color, error)) return NULL;
    RtMaterial *material = material_new(MATERIAL_UNLIT, "unlit", color, rt_amount(0), error);
    if (material) material->flat.traits |= TRAIT_UNLIT;
    return material;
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

RtMaterial *rt_material_retain(RtMaterial *material) { return material_retain(material); }

bool rt_material_equal(const RtMaterial *a, const RtMaterial *b) {
    return material_key(a) == material_key(b);
}

static void release_fields(MaterialFields *fields) {
    for (int field = 0; field < FIELD_COUNT; field++) rt_texture_release(fields->textures[field]);
    rt_material_release(fields->mixed[0]);
    rt_material_release(fields->mixed[1]);
    free((void *)fields->flat.mix);
    free(fields);
}

void rt_material_release(RtMaterial *material) {
    if (!material || !references_drop(&material->references)) return;
    if (material->fields) release_fields(material->fields);
    free(material);
}
