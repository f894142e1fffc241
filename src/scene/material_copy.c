/* Reading a material's fields, and making it again with some replaced. */
#include "base/error.h"
#include "rtlua/material_fields.h"
#include "scene/material.h"
#include <string.h>

/* What any constructor takes. The fields below lie in this. */
typedef struct {
    RtPrincipled p; /* first, for the rows of the principled material */
    RtPaint amount;
    RtMaterial *a, *b;
    int sides;
    double fade;
} Arguments;

#define ROW(name, TYPE, member) {name, RT_FIELD_##TYPE, offsetof(Arguments, member)},
#define COLOR_ROWS(name) ROW(name, COLOR, p.color) ROW("color", COLOR, p.color)
#define MEDIUM_ROWS                                                                                \
    ROW("priority", INTEGER, p.medium.priority)                                                    \
    ROW("absorb", PLAIN_COLOR, p.medium.absorb)                                                    \
    ROW("absorb_distance", LENGTH, p.medium.absorb_distance)
#define PRINCIPLED_ROW(name, NAME, TYPE, ...) ROW(#name, TYPE, p.name)

static const RtField NONE[] = {{0}};
static const RtField MATTE[] = {COLOR_ROWS("albedo"){0}};
static const RtField METAL[] = {COLOR_ROWS("albedo") ROW("fuzz", AMOUNT, amount){0}};
static const RtField DIELECTRIC[] = {ROW("ior", AMOUNT, amount) COLOR_ROWS("tint")
                                         ROW("dispersion", AMOUNT, p.dispersion) MEDIUM_ROWS{0}};
static const RtField LIGHT[] = {ROW("emit", COLOR, p.color) ROW("sides", INTEGER, sides){0}};
static const RtField UNLIT[] = {ROW("color", COLOR, p.color){0}};
static const RtField CATCHER[] = {ROW("reflect", AMOUNT, amount) ROW(
    "roughness", AMOUNT, p.roughness) ROW("fade", NUMBER, fade){0}};
static const RtField MIX[] = {ROW("a", MATERIAL, a) ROW("b", MATERIAL, b)
                                  ROW("amount", AMOUNT, amount){0}};
static const RtField PRINCIPLED[] = {ROW("color", COLOR, p.color) PRINCIPLED_FIELDS(PRINCIPLED_ROW)
                                         MEDIUM_ROWS{0}};

#define NAME_OF(name, ...) #name,
const char *const RT_FIELD_NAMES[] = {"color",   "albedo",
                                      "fuzz",    "tint",
                                      "sides",   "priority",
                                      "absorb",  "absorb_distance",
                                      "reflect", "fade",
                                      "a",       "b",
                                      "amount",  PRINCIPLED_FIELDS(NAME_OF) NULL};

const RtField *rt_material_fields(const RtMaterial *material) {
    if (material->flat.traits & TRAIT_MIX) return MIX;
    switch (material->kind) {
    case MATERIAL_LAMBERTIAN:
    case MATERIAL_HEMISPHERE: return MATTE;
    case MATERIAL_METAL: return METAL;
    case MATERIAL_DIELECTRIC: return DIELECTRIC;
    case MATERIAL_PRINCIPLED:
    case MATERIAL_EMISSIVE: return PRINCIPLED;
    case MATERIAL_LIGHT: return LIGHT;
    case MATERIAL_UNLIT: return UNLIT;
    case MATERIAL_CATCHER: return CATCHER;
    default: return NONE;
    }
}

static RtMaterial *construct(MaterialKind kind, const Arguments *a, RtError *error) {
    if (a->a || a->b) return rt_mix(a->a, a->b, a->amount, error);
    switch (kind) {
    case MATERIAL_LAMBERTIAN: return rt_lambertian(a->p.color, error);
    case MATERIAL_HEMISPHERE: return rt_hemisphere(a->p.color, error);
    case MATERIAL_METAL: return rt_metal(a->p.color, a->amount, error);
    case MATERIAL_DIELECTRIC:
        return rt_dispersive_dielectric(a->amount, a->p.color, &a->p.medium, a->p.dispersion,
                                        error);
    case MATERIAL_LIGHT: return rt_light_with_sides(a->p.color, a->sides, error);
    case MATERIAL_NORMAL: return rt_normal_material(error);
    case MATERIAL_CATCHER: return rt_fading_catcher(a->amount, a->p.roughness, a->fade, error);
    case MATERIAL_UNLIT: return rt_unlit(a->p.color, error);
    default: return rt_principled(&a->p, error);
    }
}

/* They hold no references. */
static Arguments arguments_of(const RtMaterial *material) {
    const MaterialFields *fields = material->fields;
    return (Arguments){.p = principled_as_given(material),
                       .amount = material_paint(material, FIELD_AMOUNT, rt_splat(material->amount)),
                       .sides = material->flat.traits & TRAIT_ONE_SIDED ? 1 : 2,
                       .fade = fields ? fields->fade : 0,
                       .a = fields ? fields->mixed[0] : NULL,
                       .b = fields ? fields->mixed[1] : NULL};
}

static size_t size_of(RtFieldType type) {
    switch (type) {
    case RT_FIELD_FLAG: return sizeof(bool);
    case RT_FIELD_INTEGER: return sizeof(int);
    case RT_FIELD_LENGTH:
    case RT_FIELD_NUMBER: return sizeof(double);
    case RT_FIELD_PLAIN_COLOR: return sizeof(RtVec3);
    case RT_FIELD_MATERIAL: return sizeof(RtMaterial *);
    default: return sizeof(RtPaint);
    }
}

const RtField *rt_material_field(const RtMaterial *material, const char *name) {
    for (const RtField *field = rt_material_fields(material); field->name; field++)
        if (strcmp(field->name, name) == 0) return field;
    return NULL;
}

RtFieldValue rt_material_get(const RtMaterial *material, const RtField *field) {
    Arguments arguments = arguments_of(material);
    RtFieldValue value = {0};
    memcpy(&value, (const char *)&arguments + field->offset, size_of(field->type));
    if (field->type <= RT_FIELD_MAP) texture_retain(value.paint.texture);
    if (field->type == RT_FIELD_MATERIAL) material_retain(value.material);
    return value;
}

RtMaterial *rt_material_with(const RtMaterial *material, const RtFieldChange *changes, size_t count,
                             RtError *error) {
    Arguments arguments = arguments_of(material);
    for (size_t i = 0; i < count; i++) {
        const RtField *field = rt_material_field(material, changes[i].name);
        if (!field) {
            error_set(error, "this material has no field '%s'", changes[i].name);
            return NULL;
        }
        memcpy((char *)&arguments + field->offset, &changes[i].value, size_of(field->type));
    }
    RtMaterial *copy = construct(material->kind, &arguments, error);
    if (copy && material->flat.traits & TRAIT_UNTINTED_EMIT) material_keep_emit_untinted(copy);
    if (copy && material->flat.traits & ~copy->flat.traits & TRAIT_CULLED) material_cull_back(copy);
    return copy;
}
