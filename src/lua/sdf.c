/* The shape that a function describes. scripts/sdf_*.lua add helpers to this namespace. */
#include "lua/bindings.h"

static int sdf(lua_State *L) {
    static const Signature signature = {"sdf", 4, {"distance", "low", "high", "material"}};
    Args args = args_after_self(L, &signature);
    RtVec3 low = arg_point(&args, 1), high = arg_point(&args, 2);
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
