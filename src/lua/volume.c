#include "lua/bindings.h"

enum { BOUNDARY, DENSITY, ALBEDO, ANISOTROPY, MAX_DENSITY, EMIT };

/* A point in fog has no normal, u or v, so those inputs are 0. A grey goes by the mean of its
 * channels, as in the digests of stored checkpoints. */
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
    bool is_grey = color[0] == color[1] && color[0] == color[2];
    RtFormula *formula = rt_formula(graph, is_grey ? &mean : color, is_grey ? 1 : 3, error);
    rt_graph_free(graph);
    return formula;
}

static void release_formula(void *formula) { rt_formula_release(formula); }

static const Type TEXTURE_FORMULA = {.name = "formula of a texture", .release = release_formula};

static bool varies(const Args *args, int field) {
    return lua_isfunction(args->L, arg_slot(args, field)) ||
           handle_test(args->L, arg_slot(args, field), &TEXTURE);
}

/* For a field that varies. A handle on the stack keeps the formula. */
static RtFormula *formula_in(const Args *args, int field, RtShape *boundary) {
    RtTexture *texture = handle_test(args->L, arg_slot(args, field), &TEXTURE);
    if (texture) {
        RtError error;
        void **handle = handle_new(args->L, &TEXTURE_FORMULA);
        handle_fill(args, handle, formula_of_texture(texture, &error), &error);
        return *handle;
    }
    RtBounds bounds = rt_shape_bounds(boundary);
    if (bounds.radius == 0) bounds.low = bounds.high = rt_splat(0);
    return arg_color_formula(args, field, bounds.low, bounds.high);
}

static void read_density(const Args *args, RtShape *boundary, RtFog *fog) {
    fog->max_density = arg_number_or(args, MAX_DENSITY, HUGE_VAL);
    if (!varies(args, DENSITY)) {
        fog->density = rt_min(arg_paint(args, DENSITY).color, rt_splat(fog->max_density));
        return;
    }
    if (!arg_given(args, MAX_DENSITY))
        raise_error(args->L, "volume",
                    "a 'density' that varies needs 'max_density', the most that it can be, as in "
                    "volume{boundary, density, albedo, max_density = 2}");
    fog->varying_density = formula_in(args, DENSITY, boundary);
}

static int volume(lua_State *L) {
    static const Signature signature = {
        "volume", 4, {"boundary", "density", "albedo", "anisotropy", "max_density", "emit"}};
    Args args = args_with_options(L, &signature);
    RtShape *boundary = arg_shape(&args, BOUNDARY);
    RtFog fog = {.anisotropy = arg_number_or(&args, ANISOTROPY, 0)};
    fog.albedo = arg_paint_or(&args, ALBEDO, rt_amount(1));
    read_density(&args, boundary, &fog);
    if (varies(&args, EMIT))
        fog.varying_emit = formula_in(&args, EMIT, boundary);
    else
        fog.emit = arg_paint_or(&args, EMIT, rt_amount(0)).color;
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_fog(boundary, &fog, &error), &error);
}

void open_volume(lua_State *L) {
    type_register(L, &TEXTURE_FORMULA);
    luaL_setfuncs(L, (const luaL_Reg[]){{"volume", volume}, {0}}, 0);
}
