/* The principled material, by the table in kernel/flat/material_fields.h. */
#include "base/memory.h"
#include "math/floats.h"
#include "scene/check.h"
#include "scene/material.h"
#include <string.h>

#define DESCRIBE_FIELD(name, NAME, TYPE, ...)                                                      \
    {#name, RT_FIELD_##TYPE, offsetof(RtPrincipled, name)},
const RtField RT_PRINCIPLED_FIELDS[] = {DESCRIBE_FIELD(color, COLOR, COLOR, 0)
                                            PRINCIPLED_FIELDS(DESCRIBE_FIELD){0}};

#define FIELD_DEFAULT(name, NAME, TYPE, fallback, ...) [FIELD_##NAME] = (fallback),
static const double DEFAULTS[FIELD_COUNT] = {PRINCIPLED_FIELDS(FIELD_DEFAULT)};

static const RtField *described(MaterialField field) {
    return &RT_PRINCIPLED_FIELDS[1 + field - FIRST_PRINCIPLED_FIELD];
}

/* A flag is 1 or 0. */
static RtPaint paint_of(const RtPrincipled *p, MaterialField field) {
    const void *member = (const char *)p + described(field)->offset;
    return described(field)->type == RT_FIELD_FLAG ? rt_amount(*(const bool *)member)
                                                   : *(const RtPaint *)member;
}

static void set_paint(RtPrincipled *p, MaterialField field, RtPaint paint) {
    void *member = (char *)p + described(field)->offset;
    if (described(field)->type == RT_FIELD_FLAG)
        *(bool *)member = paint.color.x != 0;
    else
        *(RtPaint *)member = paint;
}

RtPrincipled principled_as_given(const RtMaterial *material) {
    RtPrincipled p = {.color = material_paint(material, FIELD_COLOR, material->color)};
    if (!material->fields) return p;
    p.medium = material->fields->medium;
    for (MaterialField field = FIRST_PRINCIPLED_FIELD; field < FIELD_COUNT; field++) {
        FieldLayout layout = FIELD_LAYOUTS[field];
        const double *given = &material->fields->values[layout.first];
        RtVec3 color = layout.count == 3 ? rt_vec3(given[0], given[1], given[2])
                                         : rt_splat(layout.count ? given[0] : 0);
        set_paint(&p, field, material_paint(material, field, color));
    }
    return p;
}

RtPrincipled rt_principled_default(void) {
    RtPrincipled p = {.color = rt_amount(0.8), .medium = rt_medium_default()};
    for (MaterialField field = FIRST_PRINCIPLED_FIELD; field < FIELD_COUNT; field++)
        set_paint(&p, field, rt_amount(DEFAULTS[field]));
    return p;
}

static bool check_field(MaterialField field, RtPaint paint, RtError *error) {
    const char *name = described(field)->name;
    FieldLayout layout = FIELD_LAYOUTS[field];
    if (paint.texture && field == FIELD_SUBSURFACE)
        return FAIL(error, "'%s' must be a number or a plain colour, not a texture", name);
    if (paint.texture || layout.count == 0) return true;
    if (layout.count == 1)
        return check_range(name, paint_amount(paint), (double)layout.least, (double)layout.most,
                           error);
    return (layout.most > 1 ? check_radiance : check_albedo)(name, paint.color, error);
}

static bool check_fields(const RtPrincipled *p, RtError *error) {
    bool ok = p->color.texture || check_albedo("color", p->color.color, error);
    for (MaterialField field = FIRST_PRINCIPLED_FIELD; ok && field < FIELD_COUNT; field++)
        ok = check_field(field, paint_of(p, field), error);
    return ok;
}

static bool is_plain(RtPaint paint, double value) {
    return !paint.texture && rt_equal(paint.color, rt_splat(value));
}

static bool is_extended(const RtPrincipled *p) {
    for (MaterialField field = FIRST_EXTENDED_FIELD; field < FIELD_COUNT; field++)
        if (!is_plain(paint_of(p, field), DEFAULTS[field])) return true;
    return false;
}

/* A program that fills in the struct by itself leaves as zero the members that it does not know. No
 * other can, since `iridescence_ior` is at least 1. */
static RtPrincipled brought_up_to_date(RtPrincipled p) {
    for (MaterialField field = FIELD_SPECULAR; field < FIELD_COUNT; field++)
        if (!is_plain(paint_of(&p, field), 0)) return p;
    for (MaterialField field = FIELD_SPECULAR; field < FIELD_COUNT; field++)
        set_paint(&p, field, rt_amount(DEFAULTS[field]));
    return p;
}

/* Stored fingerprints have the fields of the first release in this order. Any other counts only
 * where it is not at its default. */
static Digest digest_fields(Digest digest, const RtPrincipled *p) {
    static const MaterialField ALWAYS[] = {
        FIELD_METALLIC,       FIELD_ROUGHNESS, FIELD_IOR,  FIELD_TRANSMISSION, FIELD_COAT,
        FIELD_COAT_ROUGHNESS, FIELD_ALPHA,     FIELD_EMIT, FIELD_NORMAL,       FIELD_BUMP};
    bool is_done[FIELD_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(ALWAYS); i++) {
        digest = digest_paint(digest, paint_of(p, ALWAYS[i]));
        is_done[ALWAYS[i]] = true;
    }
    for (MaterialField field = FIRST_PRINCIPLED_FIELD; field < FIELD_COUNT; field++) {
        RtPaint paint = paint_of(p, field);
        if (is_done[field] || is_plain(paint, DEFAULTS[field])) continue;
        digest = digest_text(digest, described(field)->name);
        if (described(field)->type != RT_FIELD_FLAG) digest = digest_paint(digest, paint);
    }
    return digest;
}

void material_set_field(RtMaterial *material, MaterialField field, RtPaint paint) {
    FieldLayout layout = FIELD_LAYOUTS[field];
    float value[3];
    write_floats(value, paint_mean(paint));
    if (layout.count == 1 && !paint.texture) value[0] = (float)paint_amount(paint);
    memcpy((char *)&material->fields->flat.values + layout.first * sizeof(float), value,
           layout.count * sizeof(float));
    const double given[] = {layout.count == 1 ? paint_amount(paint) : paint.color.x, paint.color.y,
                            paint.color.z};
    memcpy(&material->fields->values[layout.first], given, layout.count * sizeof *given);
    material_set_map(material, field, paint);
}

static bool may_be_above(RtPaint paint, double limit) {
    return paint.texture || paint_amount(paint) > limit;
}

static bool may_be_below(RtPaint paint, double limit) {
    return paint.texture || paint_amount(paint) < limit;
}

static bool may_be_caster(const RtPrincipled *p) {
    return (may_be_above(p->metallic, 0) || may_be_above(p->transmission, 0)) &&
           may_be_below(p->roughness, (double)CASTER_ROUGHNESS);
}

static bool may_cast_caustics(const RtPrincipled *p) {
    return may_be_caster(p) || may_be_below(p->roughness, (double)LEAST_ROUGHNESS) ||
           (may_be_above(p->coat, 0) && may_be_below(p->coat_roughness, (double)LEAST_ROUGHNESS));
}

/* A path may miss the surface of a cutout on its way out, so that holds no medium. */
static uint32_t traits_of(const RtPrincipled *p) {
    uint32_t traits = TRAIT_PRINCIPLED | (may_be_below(p->alpha, 1) ? TRAIT_CUTOUT : 0) |
                      (may_cast_caustics(p) ? TRAIT_CASTER : 0);
    if (is_extended(p)) traits |= TRAIT_EXTENDED;
    if (rt_largest(p->subsurface.color) > 0) traits |= TRAIT_SUBSURFACE;
    if (!may_be_above(p->transmission, 0)) return traits;
    if (p->thin && may_be_below(p->roughness, (double)LEAST_ROUGHNESS))
        traits |= TRAIT_THIN_DIELECTRIC;
    if (!p->thin && !(traits & TRAIT_CUTOUT))
        traits |= TRAIT_MEDIUM | (may_be_above(p->dispersion, 0) ? TRAIT_DISPERSIVE : 0);
    return traits | TRAIT_TRANSMISSIVE;
}

static uint32_t contents_of(const RtPrincipled *p) {
    bool is_mirror = may_be_above(p->metallic, 0) && may_be_below(p->roughness, 0.1),
         is_frosted = may_be_above(p->transmission, 0) && !p->thin &&
                      may_be_above(p->roughness, (double)CLEAREST_HAZE),
         has_coated_bumps = may_be_above(p->coat, 0) && (p->normal.texture || p->bump.texture);
    return (is_frosted ? HAS_ROUGH_GLASS : 0) | (has_coated_bumps ? HAS_COATED_BUMPS : 0) |
           (may_be_below(p->alpha, 1) ? HAS_CUTOUT : 0) | (is_mirror ? HAS_BLURRED_MIRROR : 0) |
           (may_be_caster(p) ? HAS_CASTER : 0) |
           (may_be_above(p->transmission, 0) ? (p->thin ? HAS_THIN_GLASS : HAS_GLASS) : 0);
}

/* Takes over the material, as the steps in material.h do. */
static RtMaterial *with_edges_weighted(RtMaterial *material, MaterialField field, RtError *error) {
    if (!material) return NULL;
    RtTexture *plain = material->fields->textures[field],
              *alpha = material->fields->textures[FIELD_ALPHA];
    if (!texture_fits_alpha(plain, alpha)) return material;
    RtTexture *weighted = texture_weighted_by(plain, alpha, error);
    if (!weighted) {
        rt_material_release(material);
        return NULL;
    }
    material_set_map(material, field, (RtPaint){.texture = weighted});
    material->contents |= HAS_CUTOUT_IMAGE;
    rt_texture_release(weighted);
    rt_texture_release(plain);
    return material;
}

RtMaterial *rt_dispersive_dielectric(RtPaint ior, RtPaint tint, const RtMedium *medium,
                                     RtPaint dispersion, RtError *error) {
    if (!check_field(FIELD_DISPERSION, dispersion, error)) return NULL;
    RtMaterial *material = rt_dielectric_with(ior, tint, medium, error);
    if (!material || !may_be_above(dispersion, 0)) return material;
    material_set_field(material, FIELD_DISPERSION, dispersion);
    material_set_digest(material, digest_paint(material->digest, dispersion));
    material->flat.traits |= TRAIT_DISPERSIVE | TRAIT_EXTENDED;
    return material;
}

RtMaterial *rt_principled(const RtPrincipled *given, RtError *error) {
    const RtPrincipled whole = brought_up_to_date(*given), *fields = &whole;
    if (!check_fields(fields, error)) return NULL;
    MaterialKind kind =
        rt_largest(paint_mean(fields->emit)) > 0 ? MATERIAL_EMISSIVE : MATERIAL_PRINCIPLED;
    RtMaterial *material = material_with_fields(
        material_new(kind, "principled", fields->color, rt_amount(0), error), error);
    if (!material) return NULL;
    for (MaterialField field = FIRST_PRINCIPLED_FIELD; field < FIELD_COUNT; field++)
        material_set_field(material, field, paint_of(fields, field));
    material_set_digest(material, digest_fields(material->digest, fields));
    material->flat.traits |= traits_of(fields);
    material->contents |= contents_of(fields);
    if (may_be_above(fields->anisotropy, 0))
        material->fields->flat.mapped |= 1U << FIELD_ANISOTROPY;
    if (kind == MATERIAL_EMISSIVE)
        material->contents |=
            HAS_TINTED_EMIT | (material->contents & HAS_CUTOUT ? HAS_CUTOUT_LIGHT : 0);
    material =
        with_edges_weighted(with_edges_weighted(material, FIELD_COLOR, error), FIELD_EMIT, error);
    return material_with_medium(material, fields->ior, &fields->medium, error);
}
