#include "lua/bindings.h"

typedef RtMaterial *OfPaint(RtPaint, RtError *);
typedef RtMaterial *OfNothing(RtError *);

static int of_paint(lua_State *L, const Signature *signature, OfPaint *make) {
    Args args = args_read(L, signature);
    RtPaint paint = arg_paint(&args, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, make(paint, &error), &error);
}

static int of_nothing(lua_State *L, const Signature *signature, OfNothing *make) {
    Args args = args_read(L, signature);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, make(&error), &error);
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
    static const Signature signature = {"material.light", 1, {"emit"}};
    return of_paint(L, &signature, rt_light);
}

static int normal(lua_State *L) {
    static const Signature signature = {.name = "material.normal"};
    return of_nothing(L, &signature, rt_normal_material);
}

static int shadow_catcher(lua_State *L) {
    static const Signature signature = {.name = "material.shadow_catcher"};
    return of_nothing(L, &signature, rt_shadow_catcher);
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

static int dielectric(lua_State *L) {
    static const Signature signature = {"material.dielectric", 2, {"ior", "tint"}};
    Args args = args_read(L, &signature);
    RtPaint ior = arg_amount_or(&args, 0, 1.5);
    RtPaint tint = arg_paint_or(&args, 1, rt_amount(1));
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_dielectric(ior, tint, &error), &error);
}

static RtPaint arg_map(const Args *args, int field) {
    RtPaint map = arg_paint_or(args, field, rt_amount(0));
    if (arg_given(args, field) && !map.texture)
        arg_mismatch(args, field, "a texture or a function");
    return map;
}

static int principled(lua_State *L) {
    enum {
        COLOR,
        METALLIC,
        ROUGHNESS,
        IOR,
        TRANSMISSION,
        COAT,
        EMIT,
        ALPHA,
        NORMAL,
        BUMP,
        COAT_ROUGHNESS,
        THIN
    };
    static const Signature signature = {"material.principled",
                                        10,
                                        {"color", "metallic", "roughness", "ior", "transmission",
                                         "coat", "emit", "alpha", "normal", "bump",
                                         "coat_roughness", "thin"}};
    Args args = args_with_options(L, &signature);
    RtPrincipled p = rt_principled_default();
    p.color = arg_paint_or(&args, COLOR, p.color);
    p.metallic = arg_amount_or(&args, METALLIC, p.metallic.color.x);
    p.roughness = arg_amount_or(&args, ROUGHNESS, p.roughness.color.x);
    p.ior = arg_amount_or(&args, IOR, p.ior.color.x);
    p.transmission = arg_amount_or(&args, TRANSMISSION, p.transmission.color.x);
    p.coat = arg_amount_or(&args, COAT, p.coat.color.x);
    p.coat_roughness = arg_amount_or(&args, COAT_ROUGHNESS, p.coat_roughness.color.x);
    p.emit = arg_paint_or(&args, EMIT, p.emit);
    p.alpha = arg_amount_or(&args, ALPHA, p.alpha.color.x);
    p.normal = arg_map(&args, NORMAL);
    p.bump = arg_map(&args, BUMP);
    p.thin = arg_boolean_or(&args, THIN, false);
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

const Type MATERIAL = {.name = "material", .release = release};

void open_material(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"lambertian", lambertian},
        {"metal", metal},
        {"dielectric", dielectric},
        {"principled", principled},
        {"hemisphere", hemisphere},
        {"normal", normal},
        {"light", light},
        {"shadow_catcher", shadow_catcher},
        {0},
    };
    type_register(L, &MATERIAL);
    namespace_new(L, "material", functions, NULL);
    lua_setfield(L, -2, "material");
}
