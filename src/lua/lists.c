#include "lua/lists.h"

static bool read_point(lua_State *L, void *item) {
    return to_vec3(L, -1, item) && rt_finite(*(RtVec3 *)item);
}
static bool read_color(lua_State *L, void *item) {
    RtVec3 *color = item;
    return to_color(L, -1, color) && rt_finite(*color) &&
           rt_largest(rt_abs(rt_sub(*color, rt_splat(0.5)))) < 0.5 + 1e-9;
}

static bool read_pair(lua_State *L, void *item) {
    double *pair = item;
    RtVec3 v;
    if (to_vec3(L, -1, &v)) {
        pair[0] = v.x;
        pair[1] = v.y;
        return rt_finite(v);
    }
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != 2) return false;
    for (int i = 0; i < 2; i++) {
        pair[i] = lua_rawgeti(L, -1, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : (double)NAN;
        lua_pop(L, 1);
    }
    return isfinite(pair[0]) && isfinite(pair[1]);
}

static bool read_radius(lua_State *L, void *item) {
    double *radius = item;
    *radius = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : -1;
    return *radius >= 0 && isfinite(*radius);
}

const ItemType RADIUS = {"a finite number of 0 or more", sizeof(double), read_radius};
const ItemType POINT = {"a vec3 or a table of three finite numbers", sizeof(RtVec3), read_point};
const ItemType COLOR = {"a color with each channel from 0 to 1", sizeof(RtVec3), read_color};
const ItemType RADIUS_AND_HEIGHT = {"a pair of finite numbers {radius, height}", 2 * sizeof(double),
                                    read_pair};
const ItemType UV = {"a pair of finite numbers {u, v}", 2 * sizeof(double), read_pair};

size_t count_keys(lua_State *L, int list) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) count++;
    return count;
}

size_t list_length(const Args *args, int field) {
    int list = arg_slot(args, field);
    if (!lua_istable(args->L, list)) arg_mismatch(args, field, "a list");
    return count_keys(args->L, list);
}

const char *show_value(lua_State *L) {
    bool is_plain = lua_type(L, -1) == LUA_TNUMBER || value_test(L, -1, &VEC3);
    return is_plain ? luaL_tolstring(L, -1, NULL) : describe_value(L, lua_gettop(L));
}

_Noreturn void raise_bad_item(const Args *args, int field, size_t index, const char *expected) {
    const char *owner = args->signature->name, *name = args->signature->fields[field];
    if (lua_isnil(args->L, -1))
        raise_error(args->L, owner,
                    "%s[%zu] is nil: a list counts from 1, and cannot have a hole or a named field",
                    name, index + 1);
    raise_error(args->L, owner, "%s[%zu] must be %s, not %s", name, index + 1, expected,
                show_value(args->L));
}

void read_items(const Args *args, int field, const ItemType *type, size_t count, void *items) {
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(args->L, arg_slot(args, field), (lua_Integer)i + 1);
        if (!type->read(args->L, (char *)items + i * type->size))
            raise_bad_item(args, field, i, type->expected);
        lua_pop(args->L, 1);
    }
}

void *read_list(const Args *args, int field, const ItemType *type, size_t count) {
    void *items = lua_newuserdatauv(args->L, count * type->size, 0);
    read_items(args, field, type, count, items);
    return items;
}

bool take_row(lua_State *L, double *row, int count) {
    int top = lua_gettop(L);
    bool ok = lua_istable(L, top) && lua_rawlen(L, top) == (size_t)count;
    for (int i = 0; ok && i < count; i++) {
        ok = lua_rawgeti(L, top, i + 1) == LUA_TNUMBER;
        row[i] = lua_tonumber(L, -1);
    }
    lua_settop(L, top - 1);
    return ok;
}
