/* The shape that a function describes. scripts/sdf_*.lua add helpers to this namespace. */
#include "lua/bindings.h"

/* One number stands for all three, as in low = -1. */
static RtVec3 arg_corner(const Args *args, int field) {
    bool is_number = lua_type(args->L, arg_slot(args, field)) == LUA_TNUMBER;
    return is_number ? rt_splat(arg_number(args, field)) : arg_vec3(args, field);
}

static int sdf(lua_State *L) {
    static const Signature signature = {"sdf", 4, {"distance", "low", "high", "material"}};
    Args args = args_after_self(L, &signature);
    RtVec3 low = arg_corner(&args, 1), high = arg_corner(&args, 2);
    RtMaterial *material = arg_material(&args, 3);
    RtFormula *distance = arg_number_formula(&args, 0, low, high);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_sdf(distance, low, high, material, &error), &error);
}

void open_sdf(lua_State *L) {
    namespace_new(L, "sdf", (const luaL_Reg[]){{0}}, sdf);
    lua_setfield(L, -2, "sdf");
}
