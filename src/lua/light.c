/* Lamps. They go in the world, so to a script they are shapes. */
#include "lua/bindings.h"

static int sun(lua_State *L) {
    static const Signature signature = {"light.sun", 3, {"direction", "color", "angle"}};
    Args args = args_read(L, &signature);
    RtVec3 direction = arg_vec3(&args, 0), color = arg_color_or(&args, 1, rt_splat(1));
    double angle = arg_number_or(&args, 2, 0.53);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_sun(direction, color, angle, &error), &error);
}

static int point(lua_State *L) {
    static const Signature signature = {"light.point", 3, {"position", "color", "radius"}};
    Args args = args_read(L, &signature);
    RtVec3 position = arg_vec3(&args, 0), color = arg_color_or(&args, 1, rt_splat(1));
    double radius = arg_number_or(&args, 2, 0);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_point_light(position, color, radius, &error), &error);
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

void open_light(lua_State *L) {
    static const luaL_Reg functions[] = {{"sun", sun}, {"point", point}, {"spot", spot}, {0}};
    namespace_new(L, "light", functions, NULL);
    lua_setfield(L, -2, "light");
}
