/* Lamps. They go in the world, so to a script they are shapes. */
#include "lua/bindings.h"

typedef RtShape *RoundLamp(RtVec3, RtVec3, double, RtError *);

/* A sun or a point light: where it is, its colour, and its size. */
static int round_lamp(lua_State *L, const Signature *signature, RoundLamp *make,
                      double usual_size) {
    Args args = args_read(L, signature);
    RtVec3 where = arg_vec3(&args, 0), color = arg_color_or(&args, 1, rt_splat(1));
    double size = arg_number_or(&args, 2, usual_size);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, make(where, color, size, &error), &error);
}

static int sun(lua_State *L) {
    static const Signature signature = {"light.sun", 3, {"direction", "color", "angle"}};
    return round_lamp(L, &signature, rt_sun, 0.53);
}

static int point(lua_State *L) {
    static const Signature signature = {"light.point", 3, {"position", "color", "radius"}};
    return round_lamp(L, &signature, rt_point_light, 0);
}

static int spot(lua_State *L) {
    enum { POSITION, LOOKAT, COLOR, ANGLE, BLEND };
    static const Signature signature = {
        "light.spot", 5, {"position", "lookat", "color", "angle", "blend"}};
    Args args = args_read(L, &signature);
    RtVec3 position = arg_vec3(&args, POSITION), lookat = arg_vec3_or(&args, LOOKAT, rt_splat(0));
    RtVec3 color = arg_color_or(&args, COLOR, rt_splat(1));
    double angle = arg_number_or(&args, ANGLE, 45), blend = arg_number_or(&args, BLEND, 0.15);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_spot_light(position, lookat, color, angle, blend, &error),
                       &error);
}

/* A number, or a list of two. */
static void arg_sides(const Args *args, int field, double sides[2]) {
    lua_State *L = args->L;
    int slot = arg_slot(args, field);
    if (!lua_istable(L, slot) && (!arg_given(args, field) || lua_type(L, slot) == LUA_TNUMBER)) {
        sides[0] = sides[1] = arg_number_or(args, field, 1);
        return;
    }
    for (int i = 0; i < 2; i++) {
        if (!lua_istable(L, slot) || lua_rawlen(L, slot) != 2 ||
            lua_rawgeti(L, slot, i + 1) != LUA_TNUMBER)
            arg_mismatch(args, field, "a number or {width, height}");
        sides[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
}

static int area(lua_State *L) {
    enum { POSITION, LOOKAT, SIZE, COLOR };
    static const Signature signature = {"light.area", 4, {"position", "lookat", "size", "color"}};
    Args args = args_read(L, &signature);
    RtVec3 position = arg_vec3(&args, POSITION), lookat = arg_vec3_or(&args, LOOKAT, rt_splat(0));
    double size[2];
    arg_sides(&args, SIZE, size);
    RtVec3 color = arg_color_or(&args, COLOR, rt_splat(1));
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle,
                       rt_area_light(position, lookat, size[0], size[1], color, &error), &error);
}

void open_light(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"sun", sun}, {"point", point}, {"spot", spot}, {"area", area}, {0}};
    namespace_new(L, "light", functions, NULL);
    lua_setfield(L, -2, "light");
}
