#include "lua/csg.h"
#include "lua/lists.h"
#include "lua/meshing.h"
#include "lua/model.h"
#include <string.h>

RtShape *arg_shape(const Args *args, int field) {
    lua_State *L = args->L;
    int slot = arg_slot(args, field);
    if (lua_istable(L, slot)) {
        push_group_of_list(L, slot, args->signature->name, args->signature->fields[field]);
        lua_replace(L, slot);
    }
    RtShape *shape = handle_test(L, slot, &SHAPE);
    if (!shape) arg_mismatch(args, field, "a shape or a list of shapes");
    return shape;
}

static int group(lua_State *L) {
    int count = lua_gettop(L);
    if (count != 1 || !lua_istable(L, 1)) {
        lua_createtable(L, count, 0);
        lua_insert(L, 1);
        for (int i = count; i >= 1; i--) {
            if (lua_isnil(L, -1))
                raise_error(L, "group", "argument %d is nil (use false to leave a shape out)", i);
            lua_rawseti(L, 1, i);
        }
    }
    push_group_of_list(L, 1, "group", "list");
    return 1;
}

typedef RtShape *ByVector(RtShape *, RtVec3, RtError *);
typedef RtShape *ByTurn(RtShape *, RtVec3, double, RtError *);

/* Only a scale can be one number for all three axes. */
static int by_vector(lua_State *L, const Signature *signature, ByVector *make) {
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, signature);
    RtVec3 v = make == rt_shape_scale ? arg_point(&args, 0) : arg_vec3(&args, 0);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, make(shape, v, &error), &error);
}

static int by_turn(lua_State *L, const Signature *signature, ByTurn *make) {
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, signature);
    RtVec3 axis = arg_vec3(&args, 0);
    double degrees = arg_number(&args, 1);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, make(shape, axis, degrees, &error), &error);
}

static int translate(lua_State *L) {
    static const Signature signature = {"translate", 1, {"offset"}};
    return by_vector(L, &signature, rt_shape_translate);
}

static int rotate(lua_State *L) {
    static const Signature signature = {"rotate", 2, {"axis", "degrees"}};
    return by_turn(L, &signature, rt_shape_rotate);
}

static int scale(lua_State *L) {
    static const Signature signature = {"scale", 1, {"factor"}};
    return by_vector(L, &signature, rt_shape_scale);
}

static int align(lua_State *L) {
    static const Signature signature = {"align", 1, {"direction"}};
    return by_vector(L, &signature, rt_shape_align);
}

static int fit(lua_State *L) {
    static const Signature signature = {"fit", 1, {"size"}};
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    double size = arg_number_or(&args, 0, 1);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_shape_fit(shape, size, &error), &error);
}

static void read_matrix(const Args *args, double matrix[16]) {
    lua_State *L = args->L;
    int slot = arg_slot(args, 0);
    size_t rows = lua_istable(L, slot) ? lua_rawlen(L, slot) : 0;
    bool ok = rows == 3 || rows == 4;
    for (size_t i = 0; ok && i < rows; i++) {
        lua_rawgeti(L, slot, (lua_Integer)i + 1);
        ok = take_row(L, matrix + 4 * i, 4);
    }
    if (!ok) arg_mismatch(args, 0, "a list of 3 or 4 rows of 4 numbers");
    if (rows == 4 &&
        !(fabs(matrix[12]) + fabs(matrix[13]) + fabs(matrix[14]) + fabs(matrix[15] - 1) < 1e-6))
        raise_error(L, "transform",
                    "the fourth row must be {0, 0, 0, 1}: an offset belongs in the last column");
}

/* A table of several items is the matrix itself, and no table of arguments. */
static int transform(lua_State *L) {
    static const Signature signature = {"transform", 1, {"matrix"}};
    RtShape *shape = check_self(L, &SHAPE);
    bool is_bare = lua_gettop(L) == 2 && lua_istable(L, 2) && lua_rawlen(L, 2) > 1;
    Args args = is_bare ? (Args){L, &signature, 2} : args_after_self(L, &signature);
    double matrix[16];
    read_matrix(&args, matrix);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_shape_transform(shape, matrix, &error), &error);
}

static int move(lua_State *L) {
    static const Signature signature = {"move", 1, {"offset"}};
    return by_vector(L, &signature, rt_shape_move);
}

static int spin(lua_State *L) {
    static const Signature signature = {"spin", 2, {"axis", "degrees"}};
    return by_turn(L, &signature, rt_shape_spin);
}

static int with(lua_State *L) {
    static const Signature signature = {"with", 1, {"material"}};
    if (is_with_by_name(L)) return model_with(L);
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    RtMaterial *material = arg_value(&args, 0, &MATERIAL);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_shape_with(shape, material, &error), &error);
}

static int tag(lua_State *L) {
    static const Signature signature = {"tag", 1, {"id"}};
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    int id = (int)arg_integer(&args, 0, 0, RT_MAX_TAG);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_shape_tag(shape, id, &error), &error);
}

/* The RT_HIDE_ bit of the name on top of the stack. */
static int hiding_of(lua_State *L) {
    static const char *const NAMES[] = {"camera", "reflections", "shadows", NULL};
    const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    for (int i = 0; name && NAMES[i]; i++)
        if (strcmp(name, NAMES[i]) == 0) return 1 << i;
    const char *given = name ? lua_pushfstring(L, "\"%s\"", name) : luaL_typename(L, -1);
    raise_error(L, "hide", "'from' must be %s, not %s", push_choices(L, NAMES), given);
}

/* The names come one after another, or in a list. */
static int hide(lua_State *L) {
    RtShape *shape = check_self(L, &SHAPE);
    bool is_list = lua_gettop(L) == 2 && lua_istable(L, 2);
    lua_Integer count = is_list ? (lua_Integer)lua_rawlen(L, 2) : lua_gettop(L) - 1;
    if (count == 0)
        raise_error(L, "hide",
                    "'from' is missing: give any of \"camera\", \"reflections\" and \"shadows\"");
    int from = 0;
    for (lua_Integer i = 1; i <= count; i++) {
        if (is_list)
            lua_rawgeti(L, 2, i);
        else
            lua_pushvalue(L, (int)i + 1);
        from |= hiding_of(L);
        lua_pop(L, 1);
    }
    static const Signature signature = {.name = "hide"};
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&(Args){L, &signature, 0}, handle, rt_shape_hide(shape, from, &error),
                       &error);
}

static int push_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

/* Both give nil for an empty shape. */
static int bounds(lua_State *L) {
    RtBounds found = rt_shape_bounds(check_self(L, &SHAPE));
    if (found.radius == 0) return push_nil(L);
    push_vec3(L, found.low);
    push_vec3(L, found.high);
    return 2;
}

static int bounding_sphere(lua_State *L) {
    RtBounds found = rt_shape_bounds(check_self(L, &SHAPE));
    if (found.radius == 0) return push_nil(L);
    push_vec3(L, rt_bounds_center(&found));
    lua_pushnumber(L, found.radius);
    return 2;
}

static void release(void *shape) { rt_shape_release(shape); }

static const luaL_Reg METHODS[] = {{"translate", translate},
                                   {"rotate", rotate},
                                   {"scale", scale},
                                   {"align", align},
                                   {"fit", fit},
                                   {"transform", transform},
                                   {"move", move},
                                   {"spin", spin},
                                   {"with", with},
                                   {"tag", tag},
                                   {"hide", hide},
                                   {"subdivide", shape_subdivide},
                                   {"displace", shape_displace},
                                   {"scatter", shape_scatter},
                                   {"hit", shape_hit},
                                   {"bounds", bounds},
                                   {"bounding_sphere", bounding_sphere},
                                   {"parts", model_parts},
                                   {"without", model_without},
                                   {"pose", model_pose},
                                   {"animations", model_animations},
                                   {"variants", model_variants},
                                   {"cameras", model_cameras},
                                   {"lights", model_lights},

                                   {0}};

const Type SHAPE = {
    .name = "shape", .methods = METHODS, .metamethods = SHAPE_OPERATORS, .release = release};

void open_shape(lua_State *L) {
    static const luaL_Reg functions[] = {{"group", group}, {0}};
    type_register(L, &SHAPE);
    luaL_setfuncs(L, functions, 0);
}
