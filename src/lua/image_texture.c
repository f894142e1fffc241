/* texture.image: a picture or its file, and the ways to view it. */
#include "lua/bindings.h"
#include "lua/files.h"
#include <string.h>

enum { PATH, PICTURE, CHANNEL, FACTOR, OFFSET, CUTOFF, TILES, WRAP, NEAREST, LINEAR, FIELDS };

static const Signature SIGNATURE = {"texture.image",
                                    1,
                                    {"path", "image", "channel", "factor", "offset", "cutoff",
                                     "tiles", "wrap", "nearest", "linear"}};

/* The place of the name in the field, in a list that ends with NULL. */
static int arg_one_of(const Args *args, int field, const char *const names[]) {
    lua_State *L = args->L;
    for (int i = 0; names[i] && lua_type(L, arg_slot(args, field)) == LUA_TSTRING; i++)
        if (strcmp(lua_tostring(L, arg_slot(args, field)), names[i]) == 0) return i;
    arg_mismatch(args, field, push_choices(L, names));
}

static double tiles_along(const Args *args, int axis) {
    lua_State *L = args->L;
    int slot = arg_slot(args, TILES);
    if (lua_type(L, slot) == LUA_TNUMBER) return arg_number(args, TILES);
    if (!lua_istable(L, slot) || lua_rawlen(L, slot) != 2 ||
        lua_rawgeti(L, slot, axis + 1) != LUA_TNUMBER)
        arg_mismatch(args, TILES, "a number, or a list of two");
    double tiles = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return tiles;
}

static RtImageView arg_view(const Args *args) {
    static const char *const channels[] = {"r", "g", "b", "a", NULL};
    static const char *const wraps[] = {"tile", "repeat", "clamp", "mirror", NULL};
    RtImageView view = rt_plain_view();
    for (int axis = 0; axis < 2; axis++) {
        if (arg_given(args, TILES)) {
            view.uv[axis][axis] = tiles_along(args, axis);
            view.wrap[axis] = RT_WRAP_REPEAT;
        }
        if (arg_given(args, WRAP)) view.wrap[axis] = (RtWrap)arg_one_of(args, WRAP, wraps);
    }
    if (arg_given(args, CHANNEL)) view.channel = (RtChannel)arg_one_of(args, CHANNEL, channels);
    view.factor = arg_color_or(args, FACTOR, view.factor);
    view.offset = arg_color_or(args, OFFSET, view.offset);
    view.cutoff = arg_number_or(args, CUTOFF, 0);
    view.nearest = arg_boolean_or(args, NEAREST, false);
    view.linear = arg_boolean_or(args, LINEAR, false);
    return view;
}

static bool asks_for_view(const Args *args) {
    for (int field = CHANNEL; field < FIELDS; field++)
        if (arg_given(args, field)) return true;
    return false;
}

/* In the registry: a userdata that holds the state's cache. */
static const char CACHE_KEY = 0;

static int release_cache(lua_State *L) {
    RtTextureCache **held = lua_touserdata(L, 1);
    rt_texture_cache_release(*held);
    *held = NULL;
    return 0;
}

RtTextureCache *texture_cache(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &CACHE_KEY);
    RtTextureCache *cache = *(RtTextureCache **)lua_touserdata(L, -1);
    lua_pop(L, 1);
    return cache;
}

void open_texture_cache(lua_State *L) {
    RtTextureCache **held = lua_newuserdatauv(L, sizeof(RtTextureCache *), 0);
    *held = NULL;
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, release_cache);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &CACHE_KEY);
    RtError error;
    *held = rt_texture_cache_new(&error);
    if (!*held) raise_error(L, NULL, "%s", error.message);
}

static RtTexture *push_pixels(const Args *args, int field) {
    lua_State *L = args->L;
    Picture *picture = handle_test(L, arg_slot(args, field), &IMAGE);
    if (!picture && !lua_isstring(L, arg_slot(args, field)))
        arg_mismatch(args, field, "a file's name or an image");
    const RtImage *pixels = picture ? pixels_of(L, picture) : NULL;
    const char *path = picture ? NULL : push_found_path(L, arg_path(args, field));
    RtTextureCache *cache = texture_cache(L);
    RtError error;
    void **handle = handle_new(L, &TEXTURE);
    handle_fill(args, handle,
                pixels ? rt_cached_image_texture(cache, pixels, &error)
                       : rt_cached_file_texture(cache, path, &error),
                &error);
    account_for(L, rt_texture_bytes(*handle));
    return *handle;
}

int image_texture(lua_State *L) {
    Args args = args_with_options(L, &SIGNATURE);
    if (arg_given(&args, PATH) && arg_given(&args, PICTURE))
        raise_error(L, SIGNATURE.name, "give 'path' or 'image', not both");
    int field = arg_given(&args, PICTURE) ? PICTURE : PATH;
    RtImageView view = arg_view(&args);
    RtTexture *pixels = handle_test(L, arg_slot(&args, field), &TEXTURE);
    if (!pixels) {
        pixels = push_pixels(&args, field);
        if (!asks_for_view(&args)) return 1;
    }
    RtError error;
    void **handle = handle_new(L, &TEXTURE);
    return handle_fill(&args, handle, rt_texture_view(pixels, &view, &error), &error);
}
