/* Holds a compiled function against Lua itself, so that a fault of the compiler's is never silent.
 * Both work in doubles, where they should agree to the last bit. */
#include "lua/compiler/compiler.h"

enum { POINTS = 64 };

/* From 0 to 1, and well spread for each `axis`. */
static double spread(int point, int axis) {
    static const double PRIMES[RT_INPUTS] = {2, 3, 5, 7, 11, 13, 17, 19};
    return fmod((point + 1) * sqrt(PRIMES[axis]), 1);
}

static RtVec3 in_cube(int point, int axis) {
    return rt_vec3(spread(point, axis), spread(point, axis + 1), spread(point, axis + 2));
}

static RtVec3 around_origin(int point, int axis, double reach) {
    RtVec3 v = rt_scale(rt_sub(in_cube(point, axis), rt_splat(0.5)), 2 * reach);
    if (point % 7 != 6) return v;
    return rt_add(rt_vec3(round(v.x), round(v.y), round(v.z)), rt_splat(0)); /* where == can hold */
}

/* A texture's shape is not known, so its points are of many sizes. */
static void choose_inputs(const Purpose *purpose, int point, double inputs[RT_INPUTS]) {
    static const double REACHES[] = {1, 4, 0.5, 2, 20, 1, 0.05, 600};
    RtVec3 p = around_origin(point, RT_INPUT_X, REACHES[point % 8]), n = {0};
    if (purpose->has_box)
        p = rt_add(purpose->low,
                   rt_mul(rt_sub(purpose->high, purpose->low), in_cube(point, RT_INPUT_X)));
    if (purpose->is_direction || purpose->parameter_count > 1)
        n = rt_unit(around_origin(point, RT_INPUT_NX, 1.4));
    if (purpose->is_direction) p = n;
    const double all[] = {
        p.x, p.y, p.z, n.x, n.y, n.z, spread(point, RT_INPUT_U), spread(point, RT_INPUT_V)};
    for (int i = 0; i < RT_INPUTS; i++) inputs[i] = all[i];
}

/* If Lua gives no colour, leaves a message on the stack. */
static bool ask(Compiler *c, int function, const Purpose *purpose, const double *in,
                RtVec3 *answer) {
    lua_State *L = c->L;
    lua_pushvalue(L, function);
    push_vec3(L, rt_vec3(in[RT_INPUT_X], in[RT_INPUT_Y], in[RT_INPUT_Z]));
    if (purpose->parameter_count == 4)
        push_vec3(L, rt_vec3(in[RT_INPUT_NX], in[RT_INPUT_NY], in[RT_INPUT_NZ]));
    if (purpose->parameter_count > 1) {
        lua_pushnumber(L, in[RT_INPUT_U]);
        lua_pushnumber(L, in[RT_INPUT_V]);
    }
    if (!try_call(L, purpose->parameter_count, 1)) {
        luaL_tolstring(L, -1, NULL);
        return false;
    }
    if (to_color(L, -1, answer)) return true;
    lua_pushfstring(L, "it returns %s",
                    lua_isnil(L, -1) ? "nothing" : describe_value(L, lua_gettop(L)));
    return false;
}

static RtVec3 evaluate(Compiler *c, const RtFormula *formula, const double *inputs) {
    RtVec3 result;
    RtError error;
    if (!rt_formula_evaluate(formula, inputs, &result, &error)) refuse(c, "%s", error.message);
    return result;
}

static bool agree(double a, double b) {
    return a == b || (isnan(a) && isnan(b)) || fabs(a - b) <= 1e-9 * (1 + fmin(fabs(a), fabs(b)));
}

static _Noreturn void refuse_difference(Compiler *c, const double *at, RtVec3 lua, RtVec3 own) {
    refuse(c,
           "the function cannot be compiled faithfully: at (%g, %g, %g) Lua gives (%.12g, %.12g, "
           "%.12g), and the tracer would give (%.12g, %.12g, %.12g). Whole numbers past 2^53 do "
           "that (write noise.hash(p) for a hash), >> on negative ones (write //), and a 0 that is "
           "a float at other points, in atan or a divisor (write 0.0)",
           at[0], at[1], at[2], lua.x, lua.y, lua.z, own.x, own.y, own.z);
}

/* A point may lie where the shape is not, so Lua may fail at some: on the root of a negative
 * number, or past the end of a palette. */
void check_against_lua(Compiler *c, int function, const Purpose *purpose, const RtFormula *formula,
                       const RtFormula *fault) {
    int top = lua_gettop(c->L), sound = 0;
    for (int point = 0; point < POINTS; point++, lua_settop(c->L, top)) {
        double at[RT_INPUTS];
        choose_inputs(purpose, point, at);
        RtVec3 lua, own = evaluate(c, formula, at);
        bool answers = ask(c, function, purpose, at, &lua);
        if (answers && !(agree(lua.x, own.x) && agree(lua.y, own.y) && agree(lua.z, own.z)))
            refuse_difference(c, at, lua, own);
        bool is_nan = isnan(own.x) || isnan(own.y) || isnan(own.z);
        sound += is_nan ? purpose->may_lie_elsewhere : answers;
        if (!answers && fault && evaluate(c, fault, at).x != 0)
            refuse(c, "the function fails at (%g, %g, %g): %s", at[0], at[1], at[2],
                   lua_tostring(c->L, -1));
        if (sound == 0 && point == POINTS - 1)
            refuse(c, "the function fails wherever it was tried: %s",
                   answers ? "it returns NaN" : lua_tostring(c->L, -1));
    }
}
