/* Runs the built-in scripts. Each gets the API's table, and a table of the functions below, which
 * scripts/check.lua describes. */
#include "lua/builtin.h"
#include "base/atomic_file.h"
#include "lua/ample_stack.h"
#include "lua/bindings.h"
#include "lua/files.h"
#include "lua/interpreter/repeatable.h"
#include "lua/model.h"

static int fail(lua_State *L) {
    raise_error(L, luaL_checkstring(L, 1), "%s", luaL_checkstring(L, 2));
}

static int describe(lua_State *L) {
    lua_pushstring(L, describe_value(L, 1));
    return 1;
}

/* Takes an owner, how many fields may come in order, their names, and then a call's arguments. */
static int read_call(lua_State *L, Args (*read)(lua_State *, const Signature *, int)) {
    enum { OWNER = 1, ORDERED, NAMES };
    Signature signature = {.name = luaL_checkstring(L, OWNER),
                           .ordered = (int)luaL_checkinteger(L, ORDERED)};
    int count = 0;
    for (; count < MAX_FIELDS && lua_rawgeti(L, NAMES, count + 1) == LUA_TSTRING; lua_pop(L, 1))
        signature.fields[count++] = lua_tostring(L, -1);
    if (count < MAX_FIELDS) lua_pop(L, 1);
    Args args = read(L, &signature, NAMES + 1);
    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        lua_pushvalue(L, arg_slot(&args, i));
        lua_setfield(L, -2, signature.fields[i]);
    }
    return 1;
}

static int read_arguments(lua_State *L) { return read_call(L, args_from); }
static int read_with_options(lua_State *L) { return read_call(L, args_with_options_from); }

/* Takes an owner, a field's name and its value. */
static int read_color(lua_State *L) {
    Signature signature = {luaL_checkstring(L, 1), 1, {luaL_checkstring(L, 2)}};
    lua_settop(L, 3);
    return push_vec3(L, arg_color(&(Args){L, &signature, 3}, 0));
}

static int holds(lua_State *L) {
    RtHolds found = rt_shape_holds(check_self(L, &SHAPE));
    const char *names[] = {"plane", "lamp", "model"};
    bool values[] = {found.plane, found.lamp, found.model};
    lua_newtable(L);
    for (int i = 0; i < 3; i++) {
        lua_pushboolean(L, values[i]);
        lua_setfield(L, -2, names[i]);
    }
    return 1;
}

static int namespace(lua_State *L) {
    namespace_new(L, luaL_checkstring(L, 1), (const luaL_Reg[]){{0}}, NULL);
    return 1;
}

static int expect_frames(lua_State *L) {
    scheduler_expect(api_scheduler(L),
                     (Forecast){(int)luaL_checkinteger(L, 1), lua_toboolean(L, 2)});
    return 0;
}

/* Takes an owner. */
static int encode_videos(lua_State *L) {
    const char *owner = luaL_checkstring(L, 1);
    RtError error;
    if (!scheduler_end_animation(api_scheduler(L), &error))
        raise_error(L, owner, "%s", error.message);
    return 0;
}

static int end_animation(lua_State *L) { return call_with_ample_stack(L, encode_videos); }

/* Takes an owner, a path and the text. */
static int save_text(lua_State *L) {
    const char *owner = luaL_checkstring(L, 1), *path = luaL_checkstring(L, 2),
               *text = luaL_checkstring(L, 3);
    if (api_observer(L)) return 0;
    AtomicFile out;
    RtError error;
    bool ok = atomic_file_open(&out, push_output_path(L, path), &error);
    if (ok) fputs(text, out.stream);
    if (!ok || !atomic_file_commit(&out, &error)) raise_error(L, owner, "%s", error.message);
    return 0;
}

static void push_overrides(lua_State *L) {
    const RunOptions *options = scheduler_options(api_scheduler(L));
    lua_newtable(L);
    lua_pushboolean(L, options->denoise);
    lua_setfield(L, -2, "denoise");
    lua_pushboolean(L, options->noise > 0 || options->time > 0);
    lua_setfield(L, -2, "effort");
}

static void push_support(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"fail", fail},
        {"describe", describe},
        {"read_arguments", read_arguments},
        {"read_with_options", read_with_options},
        {"namespace", namespace},
        {"save_text", save_text},
        {"load_json", load_json},
        {"call_texture", call_texture},
        {"compose_sky", compose_sky},
        {"holds", holds},
        {"animation_length", animation_length},
        {"color", read_color},
        {"expect_frames", expect_frames},
        {"end_animation", end_animation},
        {"sorted_pairs", sorted_pairs},
        {0},
    };
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_pushstring(L, scheduler_options(api_scheduler(L))->name);
    lua_setfield(L, -2, "script_name");
    push_overrides(L);
    lua_setfield(L, -2, "overrides");
    lua_getfield(L, LUA_REGISTRYINDEX, COMPILER_LIBRARY);
    lua_setfield(L, -2, "library");
    lua_newtable(L);
    for (int i = 0; RENDER_SIGNATURE.fields[i]; i++) {
        lua_pushstring(L, RENDER_SIGNATURE.fields[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "render_fields");
}

void open_builtins(lua_State *L) {
    push_support(L);
    for (const EmbeddedFile *script = BUILTINS; script->name; script++) {
        char name[64];
        snprintf(name, sizeof name, BUILTIN_SOURCE "%s", script->name);
        if (luaL_loadbufferx(L, (const char *)script->bytes, script->size, name, "t") != LUA_OK)
            lua_error(L);
        lua_pushvalue(L, -3);
        lua_pushvalue(L, -3);
        lua_call(L, 2, 0);
    }
    lua_pop(L, 1);
}
