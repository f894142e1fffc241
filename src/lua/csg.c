#include "lua/csg.h"

typedef RtShape *Operation(RtShape *, RtShape *, RtError *);

/* Either operand may be a list of shapes. */
static int operate(lua_State *L, const Signature *signature, Operation *make) {
    Args args = {L, signature, 1};
    RtShape *left = arg_shape(&args, 0), *right = arg_shape(&args, 1);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, make(left, right, &error), &error);
}

static int subtract(lua_State *L) {
    static const Signature signature = {"operator -", 2, {"left", "right"}};
    return operate(L, &signature, rt_shape_difference);
}

static int intersect(lua_State *L) {
    static const Signature signature = {"operator &", 2, {"left", "right"}};
    return operate(L, &signature, rt_shape_intersection);
}

static int unite(lua_State *L) {
    static const Signature signature = {"operator |", 2, {"left", "right"}};
    return operate(L, &signature, rt_shape_union);
}

const luaL_Reg SHAPE_OPERATORS[] = {
    {"__sub", subtract}, {"__band", intersect}, {"__bor", unite}, {0}};
