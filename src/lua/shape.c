#include "lua/bindings.h"
#include "lua/shape_list.h"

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

static RtMaterial *arg_material(const Args *args, int field) {
    return arg_given(args, field) ? arg_value(args, field, &MATERIAL) : NULL;
}

static int sphere(lua_State *L) {
    static const Signature signature = {"sphere", 3, {"center", "radius", "material"}};
    Args args = args_read(L, &signature);
    RtVec3 center = arg_vec3(&args, 0);
    double radius = arg_number(&args, 1);
    RtMaterial *material = arg_material(&args, 2);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_sphere(center, radius, material, &error), &error);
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

static int translate(lua_State *L) {
    static const Signature signature = {"translate", 1, {"offset"}};
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    RtVec3 offset = arg_vec3(&args, 0);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_shape_translate(shape, offset, &error), &error);
}

static int rotate(lua_State *L) {
    static const Signature signature = {"rotate", 2, {"axis", "degrees"}};
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    RtVec3 axis = arg_vec3(&args, 0);
    double degrees = arg_number(&args, 1);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_shape_rotate(shape, axis, degrees, &error), &error);
}

static int scale(lua_State *L) {
    static const Signature signature = {"scale", 1, {"factor"}};
    RtShape *shape = check_self(L, &SHAPE);
    Args args = args_after_self(L, &signature);
    double factor = arg_number(&args, 0);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return handle_fill(&args, handle, rt_shape_scale(shape, factor, &error), &error);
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
                                   {"bounds", bounds},
                                   {"bounding_sphere", bounding_sphere},
                                   {0}};

const Type SHAPE = {.name = "shape", .methods = METHODS, .release = release};

void open_shape(lua_State *L) {
    static const luaL_Reg functions[] = {{"sphere", sphere}, {"group", group}, {0}};
    type_register(L, &SHAPE);
    luaL_setfuncs(L, functions, 0);
}
