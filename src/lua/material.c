#include "lua/bindings.h"

static int lambertian(lua_State *L) {
    static const Signature signature = {"material.lambertian", 1, {"albedo"}};
    Args args = args_read(L, &signature);
    RtVec3 albedo = arg_color(&args, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_lambertian(albedo, &error), &error);
}

static int metal(lua_State *L) {
    static const Signature signature = {"material.metal", 2, {"albedo", "fuzz"}};
    Args args = args_read(L, &signature);
    RtVec3 albedo = arg_color(&args, 0);
    double fuzz = arg_number_or(&args, 1, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_metal(albedo, fuzz, &error), &error);
}

static int dielectric(lua_State *L) {
    static const Signature signature = {"material.dielectric", 2, {"ior", "tint"}};
    Args args = args_read(L, &signature);
    double ior = arg_number_or(&args, 0, 1.5);
    RtVec3 tint = arg_color_or(&args, 1, rt_splat(1));
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_dielectric(ior, tint, &error), &error);
}

static int hemisphere(lua_State *L) {
    static const Signature signature = {"material.hemisphere", 1, {"albedo"}};
    Args args = args_read(L, &signature);
    RtVec3 albedo = arg_color(&args, 0);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_hemisphere(albedo, &error), &error);
}

static int normal(lua_State *L) {
    static const Signature signature = {.name = "material.normal"};
    Args args = args_read(L, &signature);
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_normal_material(&error), &error);
}

static void release(void *material) { rt_material_release(material); }

const Type MATERIAL = {.name = "material", .release = release};

void open_material(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"lambertian", lambertian}, {"metal", metal},   {"dielectric", dielectric},
        {"hemisphere", hemisphere}, {"normal", normal}, {0},
    };
    type_register(L, &MATERIAL);
    namespace_new(L, "material", functions, NULL);
    lua_setfield(L, -2, "material");
}
