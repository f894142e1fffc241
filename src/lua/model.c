/* model(). A script may well call it in every frame, so the last few are kept, for as long as their
 * files do not change. */
#include "lua/model.h"
#include "base/file_version.h"
#include "base/list.h"
#include "base/path.h"
#include "frames/names.h"
#include "lua/ample_stack.h"
#include "lua/files.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* In the registry: the kept models by their arguments, and at 1 the memory that they hold. */
static const char KEPT_KEY = 0;
enum { MOST_KEPT_BYTES = 128 << 20 };

/* The files of a model are one string of their paths, each with its final zero. */
static void list_file(void *context, const char *path, bool found) {
    (void)found;
    RtError unused;
    char *place = list_extend(context, strlen(path) + 1, 1, &unused);
    if (place) memcpy(place, path, strlen(path) + 1);
}

static void show_warning(void *context, const char *message) {
    (void)context;
    fprintf(stderr, "rtlua: warning: %s\n", message);
}

/* Pushes an array of the versions of the files in the string at `files`. */
static void push_versions(lua_State *L, int files) {
    const char *paths = lua_tostring(L, files), *end = paths + lua_rawlen(L, files);
    size_t count = 0;
    for (const char *path = paths; path < end; path += strlen(path) + 1) count++;
    FileVersion *version = lua_newuserdatauv(L, count * sizeof *version, 0);
    for (const char *path = paths; path < end; path += strlen(path) + 1, version++) {
        *version = file_version(path);
        file_version_seal(version, path);
    }
}

static bool versions_hold(FileVersion *versions, const char *paths, size_t size) {
    for (const char *path = paths; path < paths + size; path += strlen(path) + 1)
        if (!file_version_holds(versions++, path)) return false;
    return true;
}

static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) ? 0 : status.st_ino;
}

/* False if the run has put back one of them, which its picture had replaced. */
static bool note_files(lua_State *L, const char *model, const char *paths, size_t size) {
    bool are_same = true;
    for (const char *path = paths; path < paths + size; path += strlen(path) + 1) {
        ino_t before = inode_of(path);
        note_file(L, path, FILE_WAS_READ);
        /* Each is looked for beside the model too, in any letter case. */
        Name beside =
            name_format("%.*s%s", (int)(path_name(model) - model), model, path_name(path));
        note_file(L, beside.text, FILE_FOUND_ELSEWHERE);
        are_same = are_same && inode_of(path) == before;
    }
    return are_same;
}

/* A kept model is a list of these. */
enum { KEPT_SHAPE = 1, KEPT_FILES, KEPT_VERSIONS };

static bool push_kept(lua_State *L, int key) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &KEPT_KEY) != LUA_TTABLE) return false;
    lua_pushvalue(L, key);
    if (lua_rawget(L, -2) != LUA_TTABLE) return false;
    int kept = lua_gettop(L);
    for (int i = KEPT_VERSIONS; i >= KEPT_SHAPE; i--) lua_rawgeti(L, kept, i);
    return versions_hold(lua_touserdata(L, -3), lua_tostring(L, -2), lua_rawlen(L, -2));
}

/* Pushes the table of kept models, which starts afresh when it is full. */
static void push_room(lua_State *L, size_t bytes) {
    bool is_there = lua_rawgetp(L, LUA_REGISTRYINDEX, &KEPT_KEY) == LUA_TTABLE;
    size_t held = is_there && lua_rawgeti(L, -1, 1) ? (size_t)lua_tointeger(L, -1) : 0;
    if (!is_there || held + bytes > MOST_KEPT_BYTES) {
        held = 0;
        lua_newtable(L);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &KEPT_KEY);
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &KEPT_KEY);
    lua_pushinteger(L, (lua_Integer)held + (lua_Integer)bytes);
    lua_rawseti(L, -2, 1);
}

/* The shape and its files are on top of the stack. Leaves the shape there. */
static void keep(lua_State *L, int key, size_t bytes) {
    int shape = lua_gettop(L) - 1, files = shape + 1;
    push_room(L, bytes);
    lua_pushvalue(L, key);
    lua_createtable(L, KEPT_VERSIONS, 0);
    lua_pushvalue(L, shape);
    lua_rawseti(L, -2, KEPT_SHAPE);
    lua_pushvalue(L, files);
    lua_rawseti(L, -2, KEPT_FILES);
    push_versions(L, files);
    lua_rawseti(L, -2, KEPT_VERSIONS);
    lua_rawset(L, -3);
    lua_settop(L, shape);
}

enum { PATH, MATERIAL_FIELD, UP, ANIMATION, TIME, VARIANT };

static RtVec3 arg_up(const Args *args) {
    if (!arg_given(args, UP)) return rt_splat(0);
    int slot = arg_slot(args, UP);
    const char *name = lua_type(args->L, slot) == LUA_TSTRING ? lua_tostring(args->L, slot) : "";
    const char *axis = name + (*name == '-' || *name == '+');
    if (strlen(axis) != 1 || !strchr("xyzXYZ", *axis))
        arg_mismatch(args, UP, "\"x\", \"y\" or \"z\", or one of them after a minus");
    int letter = *axis | ' ';
    return rt_scale(rt_vec3(letter == 'x', letter == 'y', letter == 'z'), *name == '-' ? -1 : 1);
}

/* Pushes it at rest. The shape that is kept has the material, so no other can come to have its
 * address. */
static void push_model(Args args) {
    lua_State *L = args.L;
    const char *path = push_found_path(L, arg_path(&args, PATH));
    List files = {0};
    RtModelOptions options = {arg_material(&args, MATERIAL_FIELD),
                              arg_up(&args),
                              list_file,
                              show_warning,
                              &files,
                              texture_cache(L)};
    lua_pushfstring(L, "%p %f %f %f %s", (void *)options.material, options.up.x, options.up.y,
                    options.up.z, path);
    int key = lua_gettop(L);
    if (push_kept(L, key)) return;
    RtError error;
    size_t bytes = 0;
    void **handle = NULL;
    do {
        lua_settop(L, key);
        handle = handle_new(L, &SHAPE);
        *handle = rt_model(path, &options, &bytes, &error);
        lua_pushlstring(L, files.items, files.count);
        free(files.items);
        files = (List){0};
    } while (!note_files(L, path, lua_tostring(L, -1), lua_rawlen(L, -1)));
    args_check(&args, *handle != NULL, &error);
    /* A material that is made anew for each call may hold large textures. */
    keep(L, key, bytes + (options.material ? MOST_KEPT_BYTES / 8 : 4096));
    account_for(L, bytes);
}

static int load_model(lua_State *L) {
    static const Signature signature = {
        "model", 2, {"path", "material", "up", "animation", "time", "variant"}};
    Args args = args_with_options(L, &signature);
    push_model(args);
    if (!arg_given(&args, ANIMATION) && !arg_given(&args, TIME) && !arg_given(&args, VARIANT))
        return 1;
    return push_posed(&args, handle_test(L, -1, &SHAPE), ANIMATION);
}

static int new_model(lua_State *L) { return call_with_ample_stack(L, load_model); }

void open_model(lua_State *L) {
    lua_pushcfunction(L, new_model);
    lua_setfield(L, -2, "model");
}
