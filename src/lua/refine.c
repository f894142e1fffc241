/* shape:subdivide(levels) and shape:displace(distance). */
#include "lua/lists.h"
#include "lua/meshing.h"

int shape_subdivide(lua_State *L) {
    static const Signature signature = {"subdivide", 1, {"levels", "smooth"}};
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_with_options_from(L, &signature, 2);
    int levels = arg_given(&args, 0) ? (int)arg_integer(&args, 0, 0, RT_MAX_SUBDIVISIONS) : 1;
    bool smooth = arg_boolean_or(&args, 1, true);
    size_t faces = 0;
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    RtShape *result = rt_shape_subdivide(shape, levels, smooth, &faces, &error);
    return fill_with_meshes(&args, handle, result, faces, &error);
}

typedef struct {
    const Args *args;
    RtVec3 point, normal;
    double u, v, distance;
    bool has_raised; /* and the error is on top of the stack */
} Displacing;

/* Takes the Displacing and the script's function. */
static int call_function(lua_State *L) {
    Displacing *at = lua_touserdata(L, 1);
    push_vec3(L, at->point);
    push_vec3(L, at->normal);
    lua_pushnumber(L, at->u);
    lua_pushnumber(L, at->v);
    lua_call(L, 4, 1);
    at->distance = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : (double)NAN;
    if (!isfinite(at->distance))
        raise_error(L, "displace",
                    "'distance' must return a finite number, but at (%g, %g, %g) it gave %s",
                    at->point.x, at->point.y, at->point.z, show_value(L));
    return 0;
}

/* No Lua error may jump over the core, so each call is protected. */
static bool by_function(void *context, RtVec3 point, RtVec3 normal, double u, double v,
                        double *distance, RtError *error) {
    (void)error;
    Displacing *at = context;
    lua_State *L = at->args->L;
    *at = (Displacing){at->args, point, normal, u, v, 0, false};
    lua_pushcfunction(L, call_function);
    lua_pushlightuserdata(L, at);
    lua_pushvalue(L, arg_slot(at->args, 0));
    at->has_raised = lua_pcall(L, 2, 0, 0) != LUA_OK;
    *distance = at->distance;
    return !at->has_raised;
}

static bool by_paint(void *context, RtVec3 p, RtVec3 n, double u, double v, double *distance,
                     RtError *error) {
    const RtPaint *paint = context;
    RtVec3 color = paint->color;
    bool ok = !paint->texture ||
              rt_texture_color(paint->texture, (double[]){p.x, p.y, p.z, n.x, n.y, n.z, u, v},
                               &color, error);
    *distance = (color.x + color.y + color.z) / 3;
    return ok;
}

int shape_displace(lua_State *L) {
    static const Signature signature = {"displace", 1, {"distance"}};
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    int slot = arg_slot(&args, 0);
    bool is_function = lua_isfunction(L, slot);
    if (!is_function && lua_type(L, slot) != LUA_TNUMBER && !handle_test(L, slot, &TEXTURE))
        arg_mismatch(&args, 0, "a function of p and n, a texture or a number");
    RtPaint paint = is_function ? rt_amount(0) : arg_amount_or(&args, 0, 0);
    Displacing displacing = {.args = &args};
    size_t faces = 0;
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    RtShape *result = is_function
                          ? rt_shape_displace(shape, by_function, &displacing, &faces, &error)
                          : rt_shape_displace(shape, by_paint, &paint, &faces, &error);
    if (displacing.has_raised) lua_error(L);
    return fill_with_meshes(&args, handle, result, faces, &error);
}
