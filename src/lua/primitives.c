/* The constructors of shapes that take a few numbers. */
#include "lua/bindings.h"

static int sphere(lua_State *L) {
    static const Signature signature = {"sphere", 3, {"center", "radius", "material"}};
    Args args = args_of_numbers(L, &signature);
    RtVec3 center = arg_point(&args, 0);
    double radius = arg_number(&args, 1);
    RtMaterial *material = arg_material(&args, 2);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_sphere(center, radius, material, &error), &error);
}

typedef RtShape *OfTwo(RtVec3, RtVec3, RtMaterial *, RtError *);
typedef RtShape *OfThree(RtVec3, RtVec3, RtVec3, RtMaterial *, RtError *);
typedef RtShape *OfTwoAndRadius(RtVec3, RtVec3, double, RtMaterial *, RtError *);

static int of_two(lua_State *L, const Signature *signature, OfTwo *make) {
    Args args = args_of_numbers(L, signature);
    RtVec3 a = arg_point(&args, 0), b = arg_point(&args, 1);
    RtMaterial *material = arg_material(&args, 2);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, make(a, b, material, &error), &error);
}

static int of_three(lua_State *L, const Signature *signature, OfThree *make) {
    Args args = args_of_numbers(L, signature);
    RtVec3 a = arg_point(&args, 0), b = arg_point(&args, 1), c = arg_point(&args, 2);
    RtMaterial *material = arg_material(&args, 3);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, make(a, b, c, material, &error), &error);
}

static int of_two_and_radius(lua_State *L, const Signature *signature, OfTwoAndRadius *make) {
    Args args = args_of_numbers(L, signature);
    RtVec3 a = arg_point(&args, 0), b = arg_point(&args, 1);
    double radius = arg_number(&args, 2);
    RtMaterial *material = arg_material(&args, 3);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, make(a, b, radius, material, &error), &error);
}

static int box(lua_State *L) {
    static const Signature signature = {"box", 3, {"low", "high", "material"}};
    return of_two(L, &signature, rt_box);
}

static int plane(lua_State *L) {
    static const Signature signature = {"plane", 3, {"point", "normal", "material"}};
    return of_two(L, &signature, rt_plane);
}

static int quad(lua_State *L) {
    static const Signature signature = {"quad", 4, {"corner", "u", "v", "material"}};
    return of_three(L, &signature, rt_quad);
}

static int triangle(lua_State *L) {
    static const Signature signature = {"triangle", 4, {"a", "b", "c", "material"}};
    return of_three(L, &signature, rt_triangle);
}

static int disk(lua_State *L) {
    static const Signature signature = {"disk", 4, {"center", "normal", "radius", "material"}};
    return of_two_and_radius(L, &signature, rt_disk);
}

static int cylinder(lua_State *L) {
    static const Signature signature = {"cylinder", 4, {"a", "b", "radius", "material"}};
    return of_two_and_radius(L, &signature, rt_cylinder);
}

static int cone(lua_State *L) {
    static const Signature signature = {
        "cone", 4, {"base", "tip", "radius", "material", "tip_radius"}};
    Args args =
        lua_gettop(L) > 1 ? args_with_options(L, &signature) : args_of_numbers(L, &signature);
    RtVec3 base = arg_point(&args, 0), tip = arg_point(&args, 1);
    double radius = arg_number(&args, 2), tip_radius = arg_number_or(&args, 4, 0);
    RtMaterial *material = arg_material(&args, 3);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_frustum(base, tip, radius, tip_radius, material, &error),
                       &error);
}

void open_primitives(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"sphere", sphere},     {"box", box},           {"plane", plane},
        {"quad", quad},         {"triangle", triangle}, {"disk", disk},
        {"cylinder", cylinder}, {"cone", cone},         {0}};
    luaL_setfuncs(L, functions, 0);
}
