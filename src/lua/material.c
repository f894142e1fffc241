#include "lua/bindings.h"
#include <string.h>

typedef RtMaterial *OfPaint(RtPaint, RtError *);

static int of_paint(lua_State *L, const Signature *signature, OfPaint *make) {
    Args args = args_read(L, signature);
    RtPaint paint = arg_paint(&args, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, make(paint, &error), &error);
}

static int lambertian(lua_State *L) {
    static const Signature signature = {"material.lambertian", 1, {"albedo"}};
    return of_paint(L, &signature, rt_lambertian);
}

static int hemisphere(lua_State *L) {
    static const Signature signature = {"material.hemisphere", 1, {"albedo"}};
    return of_paint(L, &signature, rt_hemisphere);
}

static int light(lua_State *L) {
    static const Signature signature = {"material.light", 2, {"emit", "sides"}};
    Args args = args_read(L, &signature);
    RtPaint emit = arg_paint(&args, 0);
    int sides = arg_given(&args, 1) ? (int)arg_integer(&args, 1, 1, 2) : 2;
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_light_with_sides(emit, sides, &error), &error);
}

static int normal(lua_State *L) {
    static const Signature signature = {.name = "material.normal"};
    Args args = args_read(L, &signature);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_normal_material(&error), &error);
}

static int unlit(lua_State *L) {
    static const Signature signature = {"material.unlit", 1, {"color"}};
    return of_paint(L, &signature, rt_unlit);
}

static int shadow_catcher(lua_State *L) {
    static const Signature signature = {
        "material.shadow_catcher", 3, {"reflect", "roughness", "fade"}};
    Args args = args_read(L, &signature);
    RtPaint reflect = arg_amount_or(&args, 0, 0), roughness = arg_amount_or(&args, 1, 0.1);
    double fade = arg_number_or(&args, 2, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_fading_catcher(reflect, roughness, fade, &error), &error);
}

static int mix(lua_State *L) {
    static const Signature signature = {"material.mix", 3, {"a", "b", "amount"}};
    Args args = args_read(L, &signature);
    RtMaterial *a = arg_value(&args, 0, &MATERIAL), *b = arg_value(&args, 1, &MATERIAL);
    if (!arg_given(&args, 2)) arg_mismatch(&args, 2, "a number, a texture or a function");
    RtPaint amount = arg_amount_or(&args, 2, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_mix(a, b, amount, &error), &error);
}

static int metal(lua_State *L) {
    static const Signature signature = {"material.metal", 2, {"albedo", "fuzz"}};
    Args args = args_read(L, &signature);
    RtPaint albedo = arg_paint(&args, 0);
    RtPaint fuzz = arg_amount_or(&args, 1, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_metal(albedo, fuzz, &error), &error);
}

#define MEDIUM_FIELDS "priority", "absorb", "absorb_distance"

/* Those fields, from the one at `first` on. */
static RtMedium arg_medium(const Args *args, int first) {
    enum { PRIORITY, ABSORB, ABSORB_DISTANCE };
    RtMedium medium = rt_medium_default();
    if (arg_given(args, first + PRIORITY))
        arg_field(args, first + PRIORITY, RT_FIELD_INTEGER, &medium.priority);
    medium.absorb = arg_color_or(args, first + ABSORB, medium.absorb);
    if (arg_given(args, first + ABSORB_DISTANCE))
        medium.absorb_distance = arg_positive(args, first + ABSORB_DISTANCE);
    return medium;
}

static int dielectric(lua_State *L) {
    static const Signature signature = {
        "material.dielectric", 2, {"ior", "tint", "dispersion", MEDIUM_FIELDS}};
    Args args = args_with_options(L, &signature);
    RtPaint ior = arg_amount_or(&args, 0, 1.5);
    RtPaint tint = arg_paint_or(&args, 1, rt_amount(1));
    RtPaint dispersion = arg_amount_or(&args, 2, 0);
    RtMedium medium = arg_medium(&args, 3);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle,
                       rt_dispersive_dielectric(ior, tint, &medium, dispersion, &error), &error);
}

static int principled(lua_State *L) {
    static const char *const OF_MEDIUM[] = {MEDIUM_FIELDS};
    const RtField *fields = RT_PRINCIPLED_FIELDS;
    Signature signature = {.name = "material.principled", .ordered = 10};
    int count = 0;
    for (; fields[count].name; count++) signature.fields[count] = fields[count].name;
    memcpy(&signature.fields[count], OF_MEDIUM, sizeof OF_MEDIUM);

    Args args = args_with_options(L, &signature);
    RtPrincipled p = rt_principled_default();
    for (int i = 0; i < count; i++)
        if (arg_given(&args, i)) arg_field(&args, i, fields[i].type, (char *)&p + fields[i].offset);
    p.medium = arg_medium(&args, count);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_principled(&p, &error), &error);
}

RtMaterial *arg_material(const Args *args, int field) {
    if (handle_test(args->L, arg_slot(args, field), &SHAPE))
        arg_mismatch(args, field, "a material, such as material.light(...) for a shape that glows");
    if (handle_test(args->L, arg_slot(args, field), &TEXTURE))
        arg_mismatch(args, field, "a material, such as material.lambertian(texture)");
    return arg_given(args, field) ? arg_value(args, field, &MATERIAL) : NULL;
}

static void release(void *material) { rt_material_release(material); }

static const luaL_Reg METHODS[] = {{"with", material_with}, {0}};

/* A scene keeps one of the materials that are alike, and a hit gives that. */
static int are_equal(lua_State *L) {
    const RtMaterial *a = handle_test(L, 1, &MATERIAL), *b = handle_test(L, 2, &MATERIAL);
    lua_pushboolean(L, a && b && rt_material_equal(a, b));
    return 1;
}

static const luaL_Reg METAMETHODS[] = {{"__eq", are_equal}, {0}};

const Type MATERIAL = {.name = "material",
                       .metamethods = METAMETHODS,
                       .methods = METHODS,
                       .fields = RT_FIELD_NAMES,
                       .push_field = push_material_field,
                       .release = release};

void open_material(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"lambertian", lambertian},
        {"metal", metal},
        {"dielectric", dielectric},
        {"principled", principled},
        {"hemisphere", hemisphere},
        {"normal", normal},
        {"light", light},
        {"unlit", unlit},
        {"mix", mix},
        {"shadow_catcher", shadow_catcher},
        {0},
    };
    type_register(L, &MATERIAL);
    namespace_new(L, "material", functions, NULL);
    lua_setfield(L, -2, "material");
}
