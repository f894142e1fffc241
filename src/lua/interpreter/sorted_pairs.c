/* Stock Lua's order of keys follows their hashes, which are seeded from an address. Here they are
 * sorted, but only as far as the loop goes, by Paredes and Navarro's incremental quicksort. */
#include "lua/interpreter/repeatable.h"
#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { NUMBER, STRING, BOOLEAN, OBJECT } Rank;

typedef struct {
    uint64_t lead; /* orders most keys of one rank: a float's bits, or a string's first bytes */
    union {
        lua_Integer integer; /* parts large integers that are equal as floats */
        struct {
            const char *text;
            size_t length;
        };
    };
    uint32_t place; /* in the list that holds the keys themselves */
    uint8_t rank;
    bool is_placed; /* where it will be when all are sorted */
} Key;

static bool is_before(const Key *a, const Key *b) {
    if (a->rank != b->rank) return a->rank < b->rank;
    if (a->lead != b->lead) return a->lead < b->lead;
    if (a->rank != STRING) return a->integer < b->integer;
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order < 0 : a->length < b->length;
}

static uint64_t lead_of_number(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return number < 0 ? ~bits : bits | 1ULL << 63;
}

static uint64_t lead_of_text(const char *text, size_t length) {
    uint64_t lead = 0;
    for (size_t i = 0; i < sizeof lead; i++) lead = lead << 8 | (i < length ? (uint8_t)text[i] : 0);
    return lead;
}

static Key key_on_top(lua_State *L, uint32_t place) {
    Key key = {.lead = place, .place = place, .rank = OBJECT};
    int type = lua_type(L, -1);
    if (type == LUA_TNUMBER) {
        key.rank = NUMBER;
        key.lead = lead_of_number(lua_tonumber(L, -1));
        key.integer = lua_tointeger(L, -1);
    } else if (type == LUA_TSTRING) {
        key.rank = STRING;
        key.text = lua_tolstring(L, -1, &key.length);
        key.lead = lead_of_text(key.text, key.length);
    } else if (type == LUA_TBOOLEAN) {
        key.rank = BOOLEAN;
        key.lead = (uint64_t)lua_toboolean(L, -1);
    }
    return key;
}

static void swap(Key *a, Key *b) {
    Key first = *a;
    *a = *b;
    *b = first;
}

/* Places one of the keys, with the lesser ones before it, and returns where. It is chosen by a
 * hash, so that no order of keys that a script is likely to have is slow. */
static size_t partition(Key *keys, size_t count) {
    swap(&keys[(count * 0x9E3779B97F4A7C15U >> 32) % count], &keys[count - 1]);
    size_t lesser = 0;
    for (size_t i = 0; i < count - 1; i++) {
        bool is_less = is_before(&keys[i], &keys[count - 1]);
        swap(&keys[i], &keys[lesser]);
        lesser += is_less;
    }
    swap(&keys[lesser], &keys[count - 1]);
    keys[lesser].is_placed = true;
    return lesser;
}

/* Brings the least of the keys to the front. */
static const Key *place_first(Key *keys, size_t count) {
    size_t loose = 0;
    while (loose < count && !keys[loose].is_placed) loose++;
    while (loose > 0) loose = partition(keys, loose);
    return keys;
}

typedef struct {
    size_t count, capacity, visited;
    Key keys[];
} Loop;

/* The slots of a loop that is being made, whose list holds the keys themselves. */
enum { TABLE = 1, LOOP, LIST };

/* Pops a key. */
static Loop *add_key(lua_State *L, Loop *loop) {
    if (loop->count == loop->capacity) {
        size_t capacity = 4 * loop->capacity + 4;
        Loop *grown = lua_newuserdatauv(L, sizeof *loop + capacity * sizeof(Key), 0);
        loop = memcpy(grown, loop, sizeof *loop + loop->count * sizeof(Key));
        loop->capacity = capacity;
        lua_replace(L, LOOP);
    }
    loop->keys[loop->count] = key_on_top(L, (uint32_t)loop->count + 1);
    lua_rawseti(L, LIST, (lua_Integer)++loop->count);
    return loop;
}

/* In one pass, which is most of the cost. Keys of just 1, 2, 3 and so on are only counted. */
static void push_loop_and_list(lua_State *L) {
    Loop *loop = lua_newuserdatauv(L, sizeof *loop, 0);
    *loop = (Loop){0};
    lua_newtable(L);
    lua_Integer in_order = 0;
    for (lua_pushnil(L); lua_next(L, TABLE);) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) == in_order + 1) {
            in_order++;
            lua_pop(L, 1);
        } else {
            lua_copy(L, -2, -1);
            loop = add_key(L, loop);
        }
    }
    for (; loop->capacity > 0 && in_order > 0; in_order--) {
        lua_pushinteger(L, in_order);
        loop = add_key(L, loop);
    }
    loop->count += (size_t)in_order;
}

/* For next_pair, whose upvalues are the loop and its list. */
static void push_key(lua_State *L, Loop *loop, size_t number) {
    if (loop->capacity == 0)
        lua_pushinteger(L, (lua_Integer)number + 1);
    else
        lua_rawgeti(L, lua_upvalueindex(2),
                    place_first(loop->keys + number, loop->count - number)->place);
}

/* As in stock Lua, an entry that is cleared during the loop is passed over, and a nil key starts
 * from the beginning. */
static int next_pair(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    Loop *loop = lua_touserdata(L, lua_upvalueindex(1));
    if (lua_isnoneornil(L, 2)) loop->visited = 0;
    for (; loop->visited < loop->count; lua_pop(L, 2)) {
        push_key(L, loop, loop->visited++);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) return 2;
    }
    lua_pushnil(L);
    return 1;
}

static int three_results(lua_State *L, int status, lua_KContext context) {
    (void)L;
    (void)status;
    (void)context;
    return 3;
}

int sorted_pairs(lua_State *L) {
    if (lua_gettop(L) > 0 && luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, three_results);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, TABLE);
    push_loop_and_list(L);
    lua_pushcclosure(L, next_pair, 2);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
