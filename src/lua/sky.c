#include "lua/bindings.h"
#include "lua/files.h"
#include "lua/last_file.h"

RtSky *arg_sky(const Args *args, int field) {
    lua_State *L = args->L;
    RtSky *sky = handle_test(L, arg_slot(args, field), &SKY);
    if (sky) return sky;
    RtVec3 color = {0};
    RtFormula *formula =
        lua_isfunction(L, arg_slot(args, field)) ? arg_sky_formula(args, field) : NULL;
    if (!formula && !to_color(L, arg_slot(args, field), &color))
        arg_mismatch(args, field, "a sky, a color or a function(direction)");
    RtError error;
    void **handle = handle_new(L, &SKY);
    handle_fill(args, handle,
                formula ? rt_sky_formula(formula, &error) : rt_sky_plain(color, &error), &error);
    lua_replace(L, arg_slot(args, field));
    return *handle;
}

static int gradient(lua_State *L) {
    static const Signature signature = {"sky.gradient", 2, {"bottom", "top"}};
    Args args = args_read(L, &signature);
    RtVec3 bottom = arg_color_or(&args, 0, RT_SKY_BOTTOM), top = arg_color_or(&args, 1, RT_SKY_TOP);
    RtError error;
    void **handle = handle_new(L, &SKY);
    return handle_fill(&args, handle, rt_sky_gradient(bottom, top, &error), &error);
}

static void *read_sky(const char *path, RtError *error) { return rt_sky_file(path, error); }

static RtSky *push_file_sky(const Args *args, const char *path) {
    static const LastFile last = {&SKY, read_sky};
    bool is_new = false;
    RtSky *sky = push_last_file(args, &last, path, &is_new);
    if (is_new) account_for(args->L, rt_sky_bytes(sky));
    return sky;
}

static RtSky *push_pixel_sky(const Args *args, int field) {
    lua_State *L = args->L;
    RtSky *sky = handle_test(L, arg_slot(args, field), &SKY);
    if (sky) return sky;
    Picture *picture = handle_test(L, arg_slot(args, field), &IMAGE);
    if (!picture && !lua_isstring(L, arg_slot(args, field)))
        arg_mismatch(args, field, "a file's name or an image");
    if (!picture) return push_file_sky(args, push_found_path(L, arg_path(args, field)));
    const RtImage *pixels = pixels_of(L, picture);
    RtError error;
    void **handle = handle_new(L, &SKY);
    handle_fill(args, handle, rt_sky_image(pixels, &error), &error);
    account_for(L, rt_sky_bytes(*handle));
    return *handle;
}

/* Pushes the sky with the colour in `field` behind it, unless that is nil or false. */
static void push_backed(const Args *args, int field, const RtSky *sky) {
    if (!lua_toboolean(args->L, arg_slot(args, field))) return;
    RtVec3 backdrop = arg_color(args, field);
    RtError error;
    void **handle = handle_new(args->L, &SKY);
    handle_fill(args, handle, rt_sky_with_backdrop(sky, backdrop, &error), &error);
}

static int image(lua_State *L) {
    enum { PATH, ROTATE, STRENGTH, BACKDROP, PICTURE };
    static const Signature signature = {
        "sky.image", 3, {"path", "rotate", "strength", "backdrop", "image"}};
    Args args = args_with_options(L, &signature);
    if (arg_given(&args, PATH) && arg_given(&args, PICTURE))
        raise_error(L, args.signature->name, "give 'path' or 'image', not both");
    double degrees = arg_number_or(&args, ROTATE, 0), strength = arg_number_or(&args, STRENGTH, 1);
    const RtSky *sky = push_pixel_sky(&args, arg_given(&args, PICTURE) ? PICTURE : PATH);
    RtError error;
    void **handle = handle_new(L, &SKY);
    handle_fill(&args, handle, rt_sky_adjusted(sky, degrees, strength, &error), &error);
    push_backed(&args, BACKDROP, *handle);
    return 1;
}

int compose_sky(lua_State *L) {
    enum { RADIANCE, BEHIND, LAMPS };
    const Signature signature = {luaL_checkstring(L, 1), 3, {"radiance", "backdrop", "lamps"}};
    Args args = args_from(L, &signature, 2);
    const RtSky *sky = arg_sky(&args, RADIANCE);
    lua_pushvalue(L, arg_slot(&args, RADIANCE));
    if (lua_toboolean(L, arg_slot(&args, LAMPS))) {
        RtShape *lamps = arg_shape(&args, LAMPS);
        RtError error;
        void **handle = handle_new(L, &SKY);
        handle_fill(&args, handle, rt_sky_with_lamps(sky, lamps, &error), &error);
        sky = *handle;
    }
    push_backed(&args, BEHIND, sky);
    return 1;
}

static void release(void *sky) { rt_sky_release(sky); }

const Type SKY = {.name = "sky", .release = release};

void open_sky(lua_State *L) {
    static const luaL_Reg functions[] = {{"gradient", gradient}, {"image", image}, {0}};
    type_register(L, &SKY);
    namespace_new(L, "sky", functions, NULL);
    lua_setfield(L, -2, "sky");
}
