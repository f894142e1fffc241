/* m:parts(), m:with{Name = ...} and m:without(). */
#include "lua/model.h"
#include <string.h>

RtShape *check_model(lua_State *L, const char *owner, RtModelContents *contents) {
    RtShape *model = check_self(L, &SHAPE);
    RtError error;
    if (!rt_model_contents(model, contents, &error)) raise_error(L, owner, "%s", error.message);
    return model;
}

void names_offer(Names *names, const char *name) {
    lua_State *L = names->L;
    suggestion_offer(&names->suggestion, name);
    bool is_known = lua_getfield(L, names->seen, name) != LUA_TNIL;
    lua_pop(L, 1);
    if (is_known || !*name) return;
    lua_pushboolean(L, true);
    lua_setfield(L, names->seen, name);
    if (names->count < MOST_NAMES_SHOWN) names->shown[names->count] = name;
    names->count++;
}

Names names_open(lua_State *L, const char *typed) {
    lua_newtable(L);
    return (Names){L, lua_gettop(L), .suggestion = {.typed = typed}};
}

_Noreturn void raise_unknown_name(const Names *names, const char *owner, const char *noun) {
    lua_State *L = names->L;
    luaL_Buffer list;
    luaL_buffinit(L, &list);
    for (size_t i = 0; i < names->count && i < MOST_NAMES_SHOWN; i++) {
        lua_pushfstring(L, "%s\"%s\"", i ? ", " : "", names->shown[i]);
        luaL_addvalue(&list);
    }
    if (names->count > MOST_NAMES_SHOWN) {
        lua_pushfstring(L, " and %I more", (lua_Integer)(names->count - MOST_NAMES_SHOWN));
        luaL_addvalue(&list);
    }
    luaL_pushresult(&list);
    const char *all = names->count ? lua_tostring(L, -1) : "none with a name",
               *best = names->suggestion.best;
    const char *hint = best ? lua_pushfstring(L, " (did you mean \"%s\"?)", best) : "";
    RtError message;
    error_set(&message, "the model has no %s \"%s\"%s: it has %s", noun, names->suggestion.typed,
              hint, all);
    error_blank_controls(&message);
    raise_error(L, owner, "%s", message.message);
}

static RtPart part_at(const RtShape *model, size_t index) {
    RtPart part = {"", ""};
    rt_model_part(model, index, &part, &(RtError){{0}});
    return part;
}

static bool has_name(RtPart part, const char *name) {
    return strcmp(part.name, name) == 0 || strcmp(part.material_name, name) == 0;
}

static bool any_has_name(const RtShape *model, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (has_name(part_at(model, i), name)) return true;
    return false;
}

/* The name at `index`, which a part or its material must have. */
static const char *check_name(lua_State *L, const char *owner, const RtShape *model, size_t count,
                              int index) {
    if (lua_type(L, index) != LUA_TSTRING)
        raise_error(L, owner, "the name of a part or a material must be a string, not %s",
                    describe_value(L, index));
    const char *name = lua_tostring(L, index);
    if (any_has_name(model, count, name)) return name;
    Names names = names_open(L, name);
    for (size_t i = 0; i < count; i++) {
        names_offer(&names, part_at(model, i).name);
        names_offer(&names, part_at(model, i).material_name);
    }
    raise_unknown_name(&names, owner, "part or material");
}

static void push_part_material(const Args *args, const RtShape *model, size_t index) {
    RtError error;
    void **handle = handle_new(args->L, &MATERIAL);
    handle_fill(args, handle, rt_model_part_material(model, index, &error), &error);
}

int model_parts(lua_State *L) {
    static const Signature signature = {.name = "parts"};
    RtModelContents contents;
    const RtShape *model = check_model(L, signature.name, &contents);
    Args args = {L, &signature, 0};
    lua_newtable(L);
    for (size_t i = 0; i < contents.parts; i++) {
        lua_createtable(L, 0, 4);
        lua_pushstring(L, part_at(model, i).name);
        lua_setfield(L, -2, "name");
        lua_pushstring(L, part_at(model, i).material_name);
        lua_setfield(L, -2, "material_name");
        push_part_material(&args, model, i);
        lua_setfield(L, -2, "material");
        RtError error;
        void **handle = handle_new(L, &SHAPE);
        handle_fill(&args, handle, rt_model_part_shape(model, i, &error), &error);
        lua_setfield(L, -2, "shape");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static RtPartChange *push_changes(lua_State *L, size_t count) {
    size_t size = count * sizeof(RtPartChange);
    return memset(lua_newuserdatauv(L, size, 0), 0, size);
}

static int push_changed(const Args *args, RtShape *model, size_t count,
                        const RtPartChange *changes) {
    enum { BYTES_PER_PART = 64 };
    RtError error;
    account_for(args->L, count * BYTES_PER_PART);
    void **handle = handle_new(args->L, &SHAPE);
    return handle_fill(args, handle, rt_model_with(model, changes, &error), &error);
}

/* The names come one after another, or in a list. */
int model_without(lua_State *L) {
    static const Signature signature = {.name = "without"};
    RtModelContents contents;
    RtShape *model = check_model(L, signature.name, &contents);
    bool is_list = lua_gettop(L) == 2 && lua_istable(L, 2);
    lua_Integer count = is_list ? (lua_Integer)lua_rawlen(L, 2) : lua_gettop(L) - 1;
    RtPartChange *changes = push_changes(L, contents.parts);
    for (lua_Integer n = 1; n <= count; n++, lua_pop(L, 1)) {
        if (is_list)
            lua_rawgeti(L, 2, n);
        else
            lua_pushvalue(L, (int)n + 1);
        const char *name = check_name(L, signature.name, model, contents.parts, lua_gettop(L));
        for (size_t i = 0; i < contents.parts; i++)
            changes[i].remove |= has_name(part_at(model, i), name);
    }
    return push_changed(&(Args){L, &signature, 0}, model, contents.parts, changes);
}

enum { BY_NAME = 2 }; /* the stack slot of the table */

bool is_with_by_name(lua_State *L) {
    const RtShape *model = check_self(L, &SHAPE);
    RtModelContents contents;
    if (lua_gettop(L) != BY_NAME || !lua_istable(L, BY_NAME) || lua_rawlen(L, BY_NAME) > 0 ||
        !rt_model_contents(model, &contents, &(RtError){{0}}))
        return false;
    lua_pushliteral(L, "material");
    bool is_for_all = lua_rawget(L, BY_NAME) != LUA_TNIL;
    lua_pop(L, 1);
    return !is_for_all || any_has_name(model, contents.parts, "material");
}

/* Changes the material on top of the stack, as the table says for this name. */
static void apply_change(lua_State *L, const char *name) {
    lua_pushstring(L, name);
    int type = lua_rawget(L, BY_NAME);
    if (type == LUA_TNIL) {
        lua_pop(L, 1);
    } else if (type == LUA_TTABLE) {
        lua_pushcfunction(L, material_with);
        lua_insert(L, -3);
        lua_call(L, 2, 1);
    } else if (handle_test(L, -1, &MATERIAL)) {
        lua_replace(L, -2);
    } else {
        raise_error(L, "with", "'%s' must be a material or a table of its fields, not %s", name,
                    describe_value(L, -1));
    }
}

/* Parts that are alike share their new material, so that a function in it is compiled once. The
 * table at `made` also keeps those alive. A part's name counts after its material's. */
static RtMaterial *changed_material(const Args *args, const RtShape *model, size_t index,
                                    int made) {
    lua_State *L = args->L;
    RtPart part = part_at(model, index);
    int top = lua_gettop(L);
    bool by_material = lua_getfield(L, BY_NAME, part.material_name) != LUA_TNIL,
         by_part = strcmp(part.name, part.material_name) != 0 &&
                   lua_getfield(L, BY_NAME, part.name) != LUA_TNIL;
    if (by_material || by_part) {
        push_part_material(args, model, index);
        int own = lua_gettop(L);
        const char *key = lua_pushfstring(L, "%p %p %p", handle_test(L, own, &MATERIAL),
                                          by_material ? lua_topointer(L, top + 1) : NULL,
                                          by_part ? lua_topointer(L, top + 2) : NULL);
        lua_pushvalue(L, own); /* so that no other comes to have its address */
        lua_rawseti(L, made, (lua_Integer)index + 1);
        if (lua_getfield(L, made, key) == LUA_TNIL) {
            lua_pushvalue(L, own);
            if (by_material) apply_change(L, part.material_name);
            if (by_part) apply_change(L, part.name);
            lua_pushvalue(L, -1);
            lua_setfield(L, made, key);
        }
    }
    RtMaterial *material = by_material || by_part ? handle_test(L, -1, &MATERIAL) : NULL;
    lua_settop(L, top);
    return material;
}

int model_with(lua_State *L) {
    static const Signature signature = {.name = "with"};
    RtModelContents contents;
    RtShape *model = check_model(L, signature.name, &contents);
    for (lua_pushnil(L); lua_next(L, BY_NAME); lua_pop(L, 1))
        check_name(L, signature.name, model, contents.parts, lua_gettop(L) - 1);
    RtPartChange *changes = push_changes(L, contents.parts);
    lua_newtable(L);
    Args args = {L, &signature, 0};
    for (size_t i = 0; i < contents.parts; i++)
        changes[i].material = changed_material(&args, model, i, lua_gettop(L));
    return push_changed(&args, model, contents.parts, changes);
}
