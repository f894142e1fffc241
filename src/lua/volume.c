#include "lua/bindings.h"

enum { BOUNDARY, DENSITY, ALBEDO, ANISOTROPY, MAX_DENSITY };

/* The mean of its channels. A point in fog has no normal, u or v, so those inputs are 0. */
static RtFormula *formula_of_texture(RtTexture *texture, RtError *error) {
    RtGraph *graph = rt_graph_new(error);
    if (!graph) return NULL;
    RtTerm inputs[RT_INPUTS] = {0}, color[3];
    for (RtInput axis = RT_INPUT_X; axis <= RT_INPUT_Z; axis++)
        inputs[axis] = rt_input(graph, axis);
    rt_sample(graph, texture, inputs, color);
    RtTerm sum =
        rt_apply(graph, RT_OP_ADD, rt_apply(graph, RT_OP_ADD, color[0], color[1], 0), color[2], 0);
    RtTerm mean = rt_apply(graph, RT_OP_DIVIDE, sum, rt_constant(graph, 3), 0);
    RtFormula *formula = rt_formula(graph, &mean, 1, error);
    rt_graph_free(graph);
    return formula;
}

static RtFormula *formula_of_function(const Args *args, RtShape *boundary) {
    RtBounds bounds = rt_shape_bounds(boundary);
    if (bounds.radius == 0) bounds.low = bounds.high = rt_splat(0);
    return arg_number_formula(args, DENSITY, bounds.low, bounds.high);
}

static int varying_volume(const Args *args, RtShape *boundary, RtPaint albedo, double anisotropy) {
    if (!arg_given(args, MAX_DENSITY))
        raise_error(args->L, "volume",
                    "a 'density' that varies needs 'max_density', the most that it can be, as in "
                    "volume{boundary, density, albedo, max_density = 2}");
    double most = arg_number(args, MAX_DENSITY);
    RtTexture *texture = handle_test(args->L, arg_slot(args, DENSITY), &TEXTURE);
    RtFormula *density = texture ? NULL : formula_of_function(args, boundary);
    RtError error;
    void **handle = handle_new(args->L, &SHAPE);
    if (texture) density = formula_of_texture(texture, &error);
    RtShape *shape =
        density ? rt_varying_volume(boundary, density, most, albedo, anisotropy, &error) : NULL;
    if (texture) rt_formula_release(density);
    return handle_fill(args, handle, shape, &error);
}

static int volume(lua_State *L) {
    static const Signature signature = {
        "volume", 4, {"boundary", "density", "albedo", "anisotropy", "max_density"}};
    Args args = args_with_options(L, &signature);
    RtShape *boundary = arg_shape(&args, BOUNDARY);
    double anisotropy = arg_number_or(&args, ANISOTROPY, 0);
    RtPaint albedo = arg_paint_or(&args, ALBEDO, rt_amount(1));
    int slot = arg_slot(&args, DENSITY);
    if (lua_isfunction(L, slot) || handle_test(L, slot, &TEXTURE))
        return varying_volume(&args, boundary, albedo, anisotropy);
    double density = fmin(arg_number(&args, DENSITY), arg_number_or(&args, MAX_DENSITY, HUGE_VAL));
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_volume(boundary, density, albedo, anisotropy, &error),
                       &error);
}

void open_volume(lua_State *L) { luaL_setfuncs(L, (const luaL_Reg[]){{"volume", volume}, {0}}, 0); }
