/* Plain Lua lists of shapes, which may hold further lists. */
#include "lua/ample_stack.h"
#include "lua/bindings.h"

enum { MAX_LIST_NESTING = 1000, NESTING_FOR_ANY_STACK = 16 };

/* A table with holes can claim any length, so a greater one is not taken on trust. */
enum { MAX_PLAIN_LENGTH = 1 << 26 };

typedef struct {
    lua_State *L;
    const char *owner, *name;
    /* A table from each list met so far to its group, or to false while inside it. It finds
     * cycles, reads a shared list once, and keeps the inner groups alive. */
    int groups;
    int depth;
    lua_Integer indices[MAX_LIST_NESTING]; /* which lead to the current list */
} Reader;

/* Such as world[3][1]. */
static const char *current_name(const Reader *reader) {
    luaL_Buffer name;
    luaL_buffinit(reader->L, &name);
    luaL_addstring(&name, reader->name);
    for (int i = 0; i < reader->depth; i++) {
        lua_pushfstring(reader->L, "[%I]", reader->indices[i]);
        luaL_addvalue(&name);
    }
    luaL_pushresult(&name);
    return lua_tostring(reader->L, -1);
}

/* Counts the entries. If there is a hole, one of the first so many is then nil. */
static size_t count_entries(const Reader *reader, int list) {
    lua_State *L = reader->L;
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1), count++) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) >= 1) continue;
        const char *key = luaL_tolstring(L, -2, NULL);
        raise_error(L, reader->owner,
                    "%s must be a plain list of shapes, counted from 1, but has the key '%s'",
                    current_name(reader), key);
    }
    return count;
}

/* The usual list, in one pass: nothing but shapes, under the keys 1 to `length` in that order. */
static bool read_plain_list(lua_State *L, int list, RtShape **members, size_t length) {
    int top = lua_gettop(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_settop(L, top + 1)) {
        bool in_order =
            count < length && lua_isinteger(L, -2) && (size_t)lua_tointeger(L, -2) == count + 1;
        RtShape *shape = in_order ? handle_test(L, -1, &SHAPE) : NULL;
        if (!shape) {
            lua_settop(L, top);
            return false;
        }
        members[count++] = shape;
    }
    return count == length;
}

static void push_group(Reader *reader, int list);

/* Takes a Reader, its table of groups and a list, and returns the list's group. */
static int read_deep_list(lua_State *L) {
    Reader *reader = lua_touserdata(L, 1);
    int groups = reader->groups;
    reader->groups = 2;
    push_group(reader, 3);
    reader->groups = groups;
    return 1;
}

static void push_inner_group(Reader *reader, int list) {
    lua_State *L = reader->L;
    if (reader->depth != NESTING_FOR_ANY_STACK) {
        push_group(reader, list);
        return;
    }
    lua_pushcfunction(L, read_deep_list);
    lua_pushlightuserdata(L, reader);
    lua_pushvalue(L, reader->groups);
    lua_pushvalue(L, list);
    call_pushed_with_ample_stack(L, 3, 1);
}

/* The shape for the value on top of the stack, or NULL for false. */
static RtShape *read_entry(Reader *reader) {
    lua_State *L = reader->L;
    int type = lua_type(L, -1);
    if (type == LUA_TBOOLEAN && !lua_toboolean(L, -1)) return NULL;
    if (type == LUA_TNIL)
        raise_error(L, reader->owner,
                    "%s is nil: a list of shapes cannot have a hole (use false to leave one out)",
                    current_name(reader));
    if (type == LUA_TTABLE) push_inner_group(reader, lua_gettop(L));
    RtShape *shape = handle_test(L, -1, &SHAPE);
    if (shape) return shape;
    const char *found = describe_value(L, lua_gettop(L));
    raise_error(L, reader->owner, "%s must be a shape, not %s", current_name(reader), found);
}

/* Returns the number of shapes. */
static size_t read_any_list(Reader *reader, int list, RtShape **members, size_t entries) {
    lua_State *L = reader->L;
    int top = lua_gettop(L), level = reader->depth++;
    size_t count = 0;
    for (size_t i = 1; i <= entries; i++) {
        reader->indices[level] = (lua_Integer)i;
        lua_rawgeti(L, list, (lua_Integer)i);
        RtShape *shape = read_entry(reader);
        if (shape) members[count++] = shape;
        lua_settop(L, top);
    }
    reader->depth--;
    return count;
}

static void push_new_group(Reader *reader, int list) {
    lua_State *L = reader->L;
    void **handle = handle_new(L, &SHAPE);
    size_t count = lua_rawlen(L, list);
    if (count > MAX_PLAIN_LENGTH) count = 0;
    RtShape **members = lua_newuserdatauv(L, count * sizeof(RtShape *), 0);
    if (!read_plain_list(L, list, members, count)) {
        size_t entries = count_entries(reader, list);
        lua_pop(L, 1);
        members = lua_newuserdatauv(L, entries * sizeof(RtShape *), 0);
        count = read_any_list(reader, list, members, entries);
    }
    RtError error;
    *handle = rt_group(members, count, &error);
    if (!*handle) raise_error(L, reader->owner, "%s", error.message);
    lua_pop(L, 1);
}

static void remember(const Reader *reader, int list) {
    lua_pushvalue(reader->L, list);
    lua_pushvalue(reader->L, -2);
    lua_rawset(reader->L, reader->groups);
}

static void push_group(Reader *reader, int list) {
    lua_State *L = reader->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushvalue(L, list);
    int known = lua_rawget(L, reader->groups);
    if (known == LUA_TUSERDATA) return;
    if (known == LUA_TBOOLEAN)
        raise_error(L, reader->owner, "%s is a list that contains itself", current_name(reader));
    if (reader->depth == MAX_LIST_NESTING)
        raise_error(L, reader->owner, "%s has lists nested too deeply: the limit is %d",
                    reader->name, MAX_LIST_NESTING);
    lua_pushboolean(L, false);
    remember(reader, list);
    lua_pop(L, 2);
    push_new_group(reader, list);
    remember(reader, list);
}

void push_group_of_list(lua_State *L, int index, const char *owner, const char *name) {
    Reader reader; /* not cleared as a whole: it is large, and groups are many */
    reader.L = L;
    reader.owner = owner;
    reader.name = name;
    reader.depth = 0;
    lua_newtable(L);
    reader.groups = lua_gettop(L);
    push_group(&reader, index);
    lua_remove(L, reader.groups);
}
