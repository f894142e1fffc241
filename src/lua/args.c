#include "lua/args.h"
#include "lua/bindings.h"
#include <string.h>

static int count_fields(const Signature *signature) {
    int count = 0;
    while (signature->fields[count]) count++;
    return count;
}

static const char *push_names(lua_State *L, const Signature *signature, int count) {
    luaL_Buffer names;
    luaL_buffinit(L, &names);
    for (int i = 0; i < count; i++) {
        luaL_addstring(&names, i ? ", " : "");
        luaL_addstring(&names, signature->fields[i]);
    }
    luaL_pushresult(&names);
    return lua_tostring(L, -1);
}

static _Noreturn void raise_too_many(lua_State *L, const Signature *signature) {
    if (signature->ordered == 0)
        raise_error(L, signature->name, "takes no arguments without a name");
    raise_error(L, signature->name, "too many arguments: it takes (%s)",
                push_names(L, signature, signature->ordered));
}

static Suggestion nearest_field(const Signature *signature, const char *key) {
    Suggestion suggestion = {.typed = key};
    for (int i = 0; signature->fields[i]; i++) suggestion_offer(&suggestion, signature->fields[i]);
    return suggestion;
}

static _Noreturn void raise_unknown_key(lua_State *L, const Signature *signature, const char *key) {
    Suggestion own = nearest_field(signature, key),
               of_render = nearest_field(&RENDER_SIGNATURE, key);
    if (own.best) raise_unknown_field(L, signature->name, &own);
    /* The book's camera also holds the settings of the picture. */
    if (of_render.best && strcmp(signature->name, CAMERA.name) == 0)
        raise_error(L, signature->name, "unknown field '%s' (did you mean render{%s = ...}?)", key,
                    of_render.best);
    raise_error(L, signature->name, "unknown field '%s': it takes {%s}", key,
                push_names(L, signature, count_fields(signature)));
}

/* The field that the key at `index` stands for. */
static int field_of_key(lua_State *L, const Signature *signature, int index) {
    if (lua_isinteger(L, index) && lua_tointeger(L, index) >= 1) {
        if (lua_tointeger(L, index) > signature->ordered) raise_too_many(L, signature);
        return (int)lua_tointeger(L, index) - 1;
    }
    if (lua_type(L, index) == LUA_TSTRING)
        for (int i = 0; signature->fields[i]; i++)
            if (strcmp(signature->fields[i], lua_tostring(L, index)) == 0) return i;
    raise_unknown_key(L, signature, luaL_tolstring(L, index, NULL));
}

static Args make_slots(lua_State *L, const Signature *signature, int base) {
    int count = count_fields(signature);
    if (count > 4) luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    lua_settop(L, base + count - 1);
    return (Args){L, signature, base};
}

static void pop_into(const Args *args, int field) {
    if (arg_given(args, field))
        raise_error(args->L, args->signature->name, "'%s' is given twice, in order and by name",
                    args->signature->fields[field]);
    lua_replace(args->L, arg_slot(args, field));
}

Args args_from_table(lua_State *L, const Signature *signature, int index) {
    Args args = make_slots(L, signature, lua_gettop(L) + 1);
    if (lua_isnil(L, index)) return args;
    for (lua_pushnil(L); lua_next(L, index);) pop_into(&args, field_of_key(L, signature, -2));
    return args;
}

static void refuse_colon(lua_State *L, const Signature *signature, int first) {
    if (first == 1 && lua_gettop(L) > 0 && is_namespace(L, 1) && strchr(signature->name, '.'))
        raise_error(L, signature->name, "call it with a dot and not a colon, as in %s(...)",
                    signature->name);
}

Args args_from(lua_State *L, const Signature *signature, int first) {
    int count = lua_gettop(L) - first + 1;
    RtVec3 unused;
    refuse_colon(L, signature, first);
    if (count == 1 && lua_istable(L, first) && !to_vec3(L, first, &unused))
        return args_from_table(L, signature, first);
    if (count > signature->ordered) raise_too_many(L, signature);
    return make_slots(L, signature, first);
}

/* A list is an argument of its own, such as a colour. */
static bool holds_options(lua_State *L, int index) {
    return lua_istable(L, index) && lua_rawlen(L, index) == 0 && !is_namespace(L, index);
}

Args args_with_options_from(lua_State *L, const Signature *signature, int first) {
    int last = lua_gettop(L), count = last - first;
    if (count < 1 || !holds_options(L, last)) return args_from(L, signature, first);
    refuse_colon(L, signature, first);
    if (count > signature->ordered) raise_too_many(L, signature);
    Args args = args_from_table(L, signature, last);
    for (int field = 0; field < count; field++) {
        if (lua_isnil(L, first + field)) continue;
        lua_pushvalue(L, first + field);
        pop_into(&args, field);
    }
    return args;
}

static void *test_value(lua_State *L, int index, const Type *type) {
    return type->release ? handle_test(L, index, type) : value_test(L, index, type);
}

void *check_self(lua_State *L, const Type *type) {
    void *self = test_value(L, 1, type);
    if (self) return self;
    lua_Debug call;
    const char *name =
        lua_getstack(L, 0, &call) && lua_getinfo(L, "n", &call) && call.name ? call.name : "method";
    raise_error(L, type->name, "'%s' is a method: call it with a colon, as in value:%s(...)", name,
                name);
}

void arg_mismatch(const Args *args, int field, const char *expected) {
    const Signature *signature = args->signature;
    if (!arg_given(args, field))
        raise_error(args->L, signature->name, "'%s' is missing (nil): it must be %s",
                    signature->fields[field], expected);
    raise_error(args->L, signature->name, "'%s' must be %s, not %s", signature->fields[field],
                expected, describe_value(args->L, arg_slot(args, field)));
}

const char *push_choices(lua_State *L, const char *const names[]) {
    lua_pushfstring(L, "\"%s\"", names[0]);
    for (int i = 1; names[i]; i++) {
        lua_pushfstring(L, "%s\"%s\"", names[i + 1] ? ", " : " or ", names[i]);
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

static _Noreturn void raise_bad_number(const Args *args, int field, const char *expected,
                                       double value) {
    const char *owner = args->signature->name, *name = args->signature->fields[field];
    if (isnan(value)) raise_error(args->L, owner, "'%s' must be %s, not NaN", name, expected);
    raise_error(args->L, owner, "'%s' must be %s, not %.10g", name, expected, value);
}

double arg_number(const Args *args, int field) {
    if (lua_type(args->L, arg_slot(args, field)) != LUA_TNUMBER)
        arg_mismatch(args, field, "a number");
    double value = lua_tonumber(args->L, arg_slot(args, field));
    if (!isfinite(value)) raise_bad_number(args, field, "finite", value);
    return value;
}

double arg_positive(const Args *args, int field) {
    double value = arg_number(args, field);
    if (value <= 0) raise_bad_number(args, field, "above 0", value);
    return value;
}

lua_Integer arg_integer(const Args *args, int field, lua_Integer low, lua_Integer high) {
    double value = arg_number(args, field);
    if (value != floor(value)) raise_bad_number(args, field, "a whole number", value);
    int fits = 0;
    lua_Integer whole = lua_tointegerx(args->L, arg_slot(args, field), &fits);
    if (!fits || whole < low || whole > high)
        raise_bad_number(args, field, lua_pushfstring(args->L, "from %I to %I", low, high), value);
    return whole;
}

bool arg_boolean(const Args *args, int field) {
    if (!lua_isboolean(args->L, arg_slot(args, field))) arg_mismatch(args, field, "true or false");
    return lua_toboolean(args->L, arg_slot(args, field));
}

const char *arg_path(const Args *args, int field) {
    size_t length = 0;
    int slot = arg_slot(args, field);
    const char *path =
        lua_type(args->L, slot) == LUA_TSTRING ? lua_tolstring(args->L, slot, &length) : NULL;
    if (!path || length == 0 || strlen(path) != length) arg_mismatch(args, field, "a file's name");
    return path;
}

RtVec3 arg_finite(const Args *args, int field, RtVec3 v) {
    if (!rt_finite(v))
        raise_bad_number(args, field, "finite", !isfinite(v.x) ? v.x : !isfinite(v.y) ? v.y : v.z);
    return v;
}

RtVec3 arg_vec3(const Args *args, int field) {
    RtVec3 v;
    if (!to_vec3(args->L, arg_slot(args, field), &v))
        arg_mismatch(args, field, "a vec3 or a table of three numbers");
    return arg_finite(args, field, v);
}

RtVec3 arg_point(const Args *args, int field) {
    bool is_number = lua_type(args->L, arg_slot(args, field)) == LUA_TNUMBER;
    return is_number ? rt_splat(arg_number(args, field)) : arg_vec3(args, field);
}

RtVec3 arg_color(const Args *args, int field) {
    RtVec3 color;
    if (!to_color(args->L, arg_slot(args, field), &color))
        arg_mismatch(args, field, "a color, \"#rrggbb\" or a number");
    return arg_finite(args, field, color);
}

void *arg_value(const Args *args, int field, const Type *type) {
    void *value = test_value(args->L, arg_slot(args, field), type);
    if (!value)
        arg_mismatch(args, field,
                     lua_pushfstring(args->L, "%s %s", article_for(type->name), type->name));
    return value;
}
