#include "lua/bindings.h"
#include <stdio.h>

int push_vec3(lua_State *L, RtVec3 v) {
    *(RtVec3 *)value_new(L, &VEC3, sizeof v) = v;
    return 1;
}

static bool table_to_vec3(lua_State *L, int index, RtVec3 *v) {
    double parts[3] = {0};
    int top = lua_gettop(L), count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (key < 1 || key > 3 || lua_type(L, -1) != LUA_TNUMBER) {
            lua_settop(L, top);
            return false;
        }
        parts[key - 1] = lua_tonumber(L, -1);
    }
    *v = rt_vec3(parts[0], parts[1], parts[2]);
    return count == 3;
}

bool to_vec3(lua_State *L, int index, RtVec3 *v) {
    const RtVec3 *value = value_test(L, index, &VEC3);
    if (value) *v = *value;
    return value || (lua_istable(L, index) && table_to_vec3(L, lua_absindex(L, index), v));
}

/* Infinity is allowed here, as the start of a running minimum, and refused where it is used. */
static double component(const Args *args, int field) {
    int slot = arg_slot(args, field);
    double value =
        lua_type(args->L, slot) == LUA_TNUMBER ? lua_tonumber(args->L, slot) : (double)NAN;
    return isnan(value) ? arg_number(args, field) : value;
}

/* The usual call, which a script may make millions of times. */
static bool read_three_numbers(lua_State *L, RtVec3 *v) {
    if (lua_gettop(L) != 4 || lua_type(L, 2) != LUA_TNUMBER || lua_type(L, 3) != LUA_TNUMBER ||
        lua_type(L, 4) != LUA_TNUMBER)
        return false;
    *v = rt_vec3(lua_tonumber(L, 2), lua_tonumber(L, 3), lua_tonumber(L, 4));
    return !isnan(v->x + v->y + v->z);
}

RtVec3 read_components(lua_State *L, const Signature *signature) {
    RtVec3 v;
    if (read_three_numbers(L, &v)) return v;
    if (lua_gettop(L) == 2 && to_vec3(L, 2, &v)) return v;
    bool one_for_all = lua_gettop(L) == 2 && !lua_istable(L, 2);
    Args args = args_after_self(L, signature);
    if (one_for_all || (lua_istable(L, 2) && lua_rawlen(L, 2) == 1 && !arg_given(&args, 1) &&
                        !arg_given(&args, 2)))
        return rt_splat(component(&args, 0));
    v.x = component(&args, 0);
    v.y = component(&args, 1);
    v.z = component(&args, 2);
    return v;
}

static int new_vec3(lua_State *L) {
    static const Signature signature = {"vec3", 3, {"x", "y", "z"}};
    return push_vec3(L, read_components(L, &signature));
}

static RtVec3 self(lua_State *L) { return *(RtVec3 *)check_self(L, &VEC3); }

static RtVec3 other(lua_State *L, const char *method) {
    RtVec3 v;
    if (!to_vec3(L, 2, &v))
        raise_error(L, "vec3", "%s needs a vec3, not %s", method, describe_value(L, 2));
    return v;
}

/* A number stands for a vector with it in each component. */
static RtVec3 operand(lua_State *L, int index, const char *operation) {
    if (lua_type(L, index) == LUA_TNUMBER) return rt_splat(lua_tonumber(L, index));
    RtVec3 v;
    if (!to_vec3(L, index, &v))
        raise_error(L, "vec3", "%s needs a vec3 or a number, not %s", operation,
                    describe_value(L, index));
    return v;
}

static int push_number(lua_State *L, double value) {
    lua_pushnumber(L, value);
    return 1;
}

static int add(lua_State *L) {
    return push_vec3(L, rt_add(operand(L, 1, "+"), operand(L, 2, "+")));
}
static int sub(lua_State *L) {
    return push_vec3(L, rt_sub(operand(L, 1, "-"), operand(L, 2, "-")));
}
static int mul(lua_State *L) {
    return push_vec3(L, rt_mul(operand(L, 1, "*"), operand(L, 2, "*")));
}
static int divide(lua_State *L) {
    return push_vec3(L, rt_div(operand(L, 1, "/"), operand(L, 2, "/")));
}

/* As Lua does it to numbers, so a remainder has the sign of the divisor. */
static double as_lua(lua_State *L, int operation, double a, double b) {
    lua_pushnumber(L, a);
    lua_pushnumber(L, b);
    lua_arith(L, operation);
    return lua_tonumber(L, -1);
}

static int by_component(lua_State *L, int operation, const char *sign) {
    RtVec3 a = operand(L, 1, sign), b = operand(L, 2, sign);
    return push_vec3(L, rt_vec3(as_lua(L, operation, a.x, b.x), as_lua(L, operation, a.y, b.y),
                                as_lua(L, operation, a.z, b.z)));
}

static int power(lua_State *L) { return by_component(L, LUA_OPPOW, "^"); }
static int modulo(lua_State *L) { return by_component(L, LUA_OPMOD, "%"); }
static int negate(lua_State *L) { return push_vec3(L, rt_scale(self(L), -1)); }

static int equal(lua_State *L) {
    const RtVec3 *a = value_test(L, 1, &VEC3), *b = value_test(L, 2, &VEC3);
    lua_pushboolean(L, a && b && rt_equal(*a, *b));
    return 1;
}

static int show(lua_State *L) {
    RtVec3 v = rt_add(self(L), rt_splat(0)); /* turns -0 into 0 */
    char text[128];
    snprintf(text, sizeof text, "vec3(%.14g, %.14g, %.14g)", v.x, v.y, v.z);
    lua_pushstring(L, text);
    return 1;
}

static int length(lua_State *L) { return push_number(L, rt_length(self(L))); }
static int length_squared(lua_State *L) { return push_number(L, rt_dot(self(L), self(L))); }
static int unit(lua_State *L) { return push_vec3(L, rt_unit(self(L))); }
static int absolute(lua_State *L) { return push_vec3(L, rt_abs(self(L))); }

static int dot(lua_State *L) {
    RtVec3 v = self(L);
    return push_number(L, rt_dot(v, other(L, "dot")));
}

static int cross(lua_State *L) {
    RtVec3 v = self(L);
    return push_vec3(L, rt_cross(v, other(L, "cross")));
}

static int minimum(lua_State *L) {
    RtVec3 v = self(L);
    return push_vec3(L, rt_min(v, operand(L, 2, "min")));
}

static int maximum(lua_State *L) {
    RtVec3 v = self(L);
    return push_vec3(L, rt_max(v, operand(L, 2, "max")));
}

static int lerp(lua_State *L) {
    static const Signature signature = {"lerp", 2, {"b", "t"}};
    RtVec3 v = self(L);
    Args args = args_after_self(L, &signature);
    RtVec3 b = arg_color(&args, 0);
    return push_vec3(L, rt_lerp(v, b, arg_number(&args, 1)));
}

static int rotate(lua_State *L) {
    static const Signature signature = {"rotate", 2, {"axis", "degrees"}};
    RtVec3 v = self(L);
    Args args = args_after_self(L, &signature);
    RtVec3 axis = arg_vec3(&args, 0);
    if (rt_equal(axis, rt_splat(0)))
        raise_error(L, signature.name, "'axis' must not be the zero vector");
    double angle = arg_number(&args, 1) * (M_PI / 180);
    return push_vec3(L, rt_turn(v, rt_unit(axis), cos(angle), sin(angle)));
}

static int round_down(lua_State *L) {
    RtVec3 v = self(L);
    return push_vec3(L, rt_vec3(floor(v.x), floor(v.y), floor(v.z)));
}

static int unpack(lua_State *L) {
    RtVec3 v = self(L);
    lua_pushnumber(L, v.x);
    lua_pushnumber(L, v.y);
    lua_pushnumber(L, v.z);
    return 3;
}

static void push_component(lua_State *L, void *value, int field) {
    const RtVec3 *v = value;
    lua_pushnumber(L, field % 3 == 0 ? v->x : field % 3 == 1 ? v->y : v->z);
}

/* From math.random, which is the caller's upvalue. */
static double draw(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_call(L, 0, 1);
    double value = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return value;
}

static int random_in_cube(lua_State *L) {
    static const Signature signature = {"vec3.random", 2, {"low", "high"}};
    Args args = args_read(L, &signature);
    RtVec3 low = arg_color_or(&args, 0, rt_splat(0)), high = arg_color_or(&args, 1, rt_splat(1));
    double x = draw(L), y = draw(L), z = draw(L);
    return push_vec3(L, rt_add(low, rt_mul(rt_sub(high, low), rt_vec3(x, y, z))));
}

static int random_unit(lua_State *L) {
    double z = 1 - 2 * draw(L), angle = 2 * M_PI * draw(L), radius = sqrt(1 - z * z);
    return push_vec3(L, rt_vec3(radius * cos(angle), radius * sin(angle), z));
}

static const luaL_Reg METHODS[] = {
    {"length", length},
    {"length_squared", length_squared},
    {"unit", unit},
    {"dot", dot},
    {"cross", cross},
    {"lerp", lerp},
    {"min", minimum},
    {"max", maximum},
    {"abs", absolute},
    {"floor", round_down},
    {"unpack", unpack},
    {"rotate", rotate},
    {0},
};
static const luaL_Reg METAMETHODS[] = {
    {"__add", add},    {"__sub", sub},    {"__mul", mul},  {"__div", divide},    {"__pow", power},
    {"__mod", modulo}, {"__unm", negate}, {"__eq", equal}, {"__tostring", show}, {0},
};
static const char *const FIELDS[] = {"x", "y", "z", "r", "g", "b", NULL};

const Type VEC3 = {.name = "vec3",
                   .methods = METHODS,
                   .metamethods = METAMETHODS,
                   .fields = FIELDS,
                   .push_field = push_component};

static void add_constants(lua_State *L) {
    static const struct {
        const char *name;
        RtVec3 value;
    } constants[] = {{"zero", {0, 0, 0}},     {"one", {1, 1, 1}},     {"left", {-1, 0, 0}},
                     {"right", {1, 0, 0}},    {"up", {0, 1, 0}},      {"down", {0, -1, 0}},
                     {"forward", {0, 0, -1}}, {"backward", {0, 0, 1}}};
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        push_vec3(L, constants[i].value);
        namespace_set_constant(L, constants[i].name);
    }
}

void open_vec3(lua_State *L) {
    static const luaL_Reg none[] = {{0}}, random[] = {{"random", random_in_cube},
                                                      {"random_unit", random_unit},
                                                      {0}};
    type_register(L, &VEC3);
    namespace_new(L, "vec3", none, new_vec3);
    add_constants(L);
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "random");
    lua_remove(L, -2);
    luaL_setfuncs(L, random, 1);
    lua_setfield(L, -2, "vec3");
}
