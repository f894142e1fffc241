/* From a function that a script hands over to a formula. */
#include "lua/ample_stack.h"
#include "lua/compiler/compiler.h"
#include "lua/effect.h"

static void release_graph(void *graph) { rt_graph_free(graph); }
static void release_formula(void *formula) { rt_formula_release(formula); }

static const Type GRAPH = {.name = "graph", .release = release_graph};
static const Type FORMULA = {.name = "formula", .release = release_formula};

static int push_table(lua_State *L) {
    lua_newtable(L);
    return lua_gettop(L);
}

static const char *push_place(lua_State *L, const lua_Debug *function) {
    if (function->linedefined <= 0 || !script_file(function))
        push_script_line(L);
    else
        lua_pushfstring(L, "%s:%d: ", script_file(function), function->linedefined);
    return lua_tostring(L, -1);
}

static Compiler compiler_new(const Args *args, int field, RtGraph *graph) {
    lua_State *L = args->L;
    Compiler c = {
        L, lua_pushfstring(L, "%s: '%s'", args->signature->name, args->signature->fields[field]),
        .graph = graph};
    lua_Debug function;
    lua_pushvalue(L, arg_slot(args, field));
    lua_getinfo(L, ">S", &function);
    c.place = push_place(L, &function);
    c.objects = push_table(L);
    c.object_numbers = push_table(L);
    c.closures = push_table(L);
    c.blocks = push_table(L);
    lua_getfield(L, LUA_REGISTRYINDEX, COMPILER_LIBRARY);
    c.library = lua_gettop(L);
    return c;
}

static Value input_vector(Compiler *c, RtInput first) {
    Value vector = {.kind = IS_VECTOR};
    for (unsigned i = 0; i < 3; i++) vector.terms[i] = rt_input(c->graph, (RtInput)(first + i));
    return vector;
}

/* The library's `enter` makes the call, so that a function in C is treated like any other. */
static Result run_function(Compiler *c, int function, const Purpose *purpose) {
    Value arguments[5];
    lua_pushvalue(c->L, function);
    arguments[0] = pop_value(c);
    arguments[1] = input_vector(c, RT_INPUT_X);
    int count = 2;
    if (purpose->parameter_count == 4) arguments[count++] = input_vector(c, RT_INPUT_NX);
    arguments[count++] = number_value(c, rt_input(c->graph, RT_INPUT_U), false);
    arguments[count] = number_value(c, rt_input(c->graph, RT_INPUT_V), false);
    lua_getfield(c->L, c->library, "enter");
    const Branch *end = run(c, closure_of(c, pop_value(c)),
                            list_of(arguments, 1 + purpose->parameter_count), &(Branch){0});
    if (!end) abandon(c, NULL);
    if (end->open.count == 3 && !end->open.true_count && is_number(blend(c, end->open.at[2])))
        refuse(c, "the function returns three values, where one is wanted: write color(r, g, b)");
    Result result = result_of(c, &end->memory, nth(end->open, 0), purpose->is_color);
    if (!result.exists) refuse(c, "the function returns nothing");
    return result;
}

static RtFormula *push_formula(Compiler *c, const RtTerm *terms, int count) {
    RtError error;
    spend(c, 0);
    void **handle = handle_new(c->L, &FORMULA);
    *handle = rt_formula(c->graph, terms, count, &error);
    if (!*handle) refuse(c, "the function cannot be compiled: %s", error.message);
    return *handle;
}

static RtFormula *compile_field(const Args *args, int field, const Purpose *purpose) {
    lua_State *L = args->L;
    int top = lua_gettop(L), function = arg_slot(args, field);
    if (!lua_isfunction(L, function)) arg_mismatch(args, field, "a function");
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    RtError error;
    void **graph = handle_new(L, &GRAPH);
    handle_fill(args, graph, rt_graph_new(&error), &error);
    Compiler c = compiler_new(args, field, *graph);
    Result result = run_function(&c, function, purpose);
    RtTerm faulty = rt_apply(c.graph, RT_OP_MAX, c.fault, result.fault, 0);
    faulty = rt_apply(c.graph, RT_OP_SELECT, c.strays, 0, faulty);
    const RtFormula *fault = faulty ? push_formula(&c, &faulty, 1) : NULL;
    RtFormula *formula = push_formula(&c, result.channels, purpose->is_color ? 3 : 1);
    Purpose checked = *purpose;
    for (int i = 0; i < 3; i++) {
        double known = 0;
        if (rt_term_is_constant(c.graph, result.channels[i], &known) && isnan(known))
            checked.may_lie_elsewhere = false;
    }
    check_against_lua(&c, function, &checked, formula, fault);
    rt_graph_free(*graph);
    *graph = NULL;
    lua_replace(L, function);
    lua_settop(L, top);
    return formula;
}

typedef struct {
    const Signature *signature;
    int field;
    const Purpose *purpose;
    RtFormula *formula;
} Compilation;

/* Takes a Compilation and the function, and returns the formula's handle. */
static int compile_argument(lua_State *L) {
    Compilation *job = lua_touserdata(L, 1);
    job->formula =
        compile_field(&(Args){L, job->signature, 2 - job->field}, job->field, job->purpose);
    return 1;
}

/* The compiler recurses as deeply as the function's calls do. */
static RtFormula *compile(const Args *args, int field, const Purpose *purpose) {
    lua_State *L = args->L;
    Compilation job = {args->signature, field, purpose, NULL};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushcfunction(L, compile_argument);
    lua_pushlightuserdata(L, &job);
    lua_pushvalue(L, arg_slot(args, field));
    call_pushed_with_ample_stack(L, 2, 1);
    lua_replace(L, arg_slot(args, field));
    return job.formula;
}

RtFormula *arg_texture_formula(const Args *args, int field) {
    /* Such a one, as noise.perlin, takes p alone. */
    bool is_in_c = lua_iscfunction(args->L, arg_slot(args, field));
    return compile(args, field,
                   &(Purpose){is_in_c ? 1 : 4, .is_color = true, .may_lie_elsewhere = true});
}

RtFormula *arg_sky_formula(const Args *args, int field) {
    return compile(args, field, &(Purpose){1, .is_color = true, .is_direction = true});
}

RtFormula *arg_effect_formula(const Args *args, int field) {
    return compile(args, field,
                   &(Purpose){3, .is_color = true, .has_box = true, .high = {2, 2, 2}});
}

RtFormula *arg_number_formula(const Args *args, int field, RtVec3 low, RtVec3 high) {
    return compile(args, field, &(Purpose){1, .has_box = true, .low = low, .high = high});
}

RtFormula *arg_color_formula(const Args *args, int field, RtVec3 low, RtVec3 high) {
    return compile(args, field,
                   &(Purpose){1, .is_color = true, .has_box = true, .low = low, .high = high});
}

void open_compiler(lua_State *L) {
    type_register(L, &GRAPH);
    type_register(L, &FORMULA);
    open_library(L);
}
