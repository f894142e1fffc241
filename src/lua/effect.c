#include "lua/effect.h"
#include "lua/bindings.h"
#include "lua/files.h"
#include "lua/last_file.h"
#include "lua/outline.h"
#include <limits.h>
#include <string.h>

static void release_effect(void *effect) { rt_effect_release(effect); }
static void release_backdrop(void *backdrop) { rt_backdrop_release(backdrop); }

static const Type EFFECT = {.name = "effect", .release = release_effect};
static const Type BACKDROP = {.name = "backdrop", .release = release_backdrop};

typedef RtEffect *EffectMaker(double amount, RtError *error);

static int push_made(const Args *args, EffectMaker *make, double amount) {
    RtError error;
    void **handle = handle_new(args->L, &EFFECT);
    return handle_fill(args, handle, make(amount, &error), &error);
}

static int bloom(lua_State *L) {
    static const Signature signature = {"effect.bloom", 1, {"strength"}};
    Args args = args_read(L, &signature);
    return push_made(&args, rt_effect_bloom, arg_number_or(&args, 0, 0.05));
}

static int vignette(lua_State *L) {
    static const Signature signature = {"effect.vignette", 1, {"strength"}};
    Args args = args_read(L, &signature);
    return push_made(&args, rt_effect_vignette, arg_number_or(&args, 0, 0.5));
}

static int blur(lua_State *L) {
    static const Signature signature = {"effect.blur", 1, {"pixels"}};
    Args args = args_read(L, &signature);
    return push_made(&args, rt_effect_blur, arg_number(&args, 0));
}

static int grain(lua_State *L) {
    static const Signature signature = {"effect.grain", 2, {"strength", "seed"}};
    Args args = args_read(L, &signature);
    double strength = arg_number_or(&args, 0, 0.05);
    int64_t seed = arg_given(&args, 1) ? arg_integer(&args, 1, LUA_MININTEGER, LUA_MAXINTEGER) : 0;
    RtError error;
    void **handle = handle_new(L, &EFFECT);
    return handle_fill(&args, handle, rt_effect_grain(strength, seed, &error), &error);
}

static void release_pixels(void *image) { rt_image_release(image); }
static const Type PIXELS = {.name = "pixels", .release = release_pixels};

/* An image, or the name of a file, which is read onto the stack. The value that is made from it
 * holds a copy, which the collector is told of. */
static RtImage *arg_pixels(const Args *args, int field, const char *expected) {
    lua_State *L = args->L;
    Picture *picture = handle_test(L, arg_slot(args, field), &IMAGE);
    RtImage *image = picture ? pixels_of(L, picture) : NULL;
    if (!image) {
        if (lua_type(L, arg_slot(args, field)) != LUA_TSTRING) arg_mismatch(args, field, expected);
        const char *path = push_found_path(L, arg_path(args, field));
        RtError error;
        void **handle = handle_new(L, &PIXELS);
        handle_fill(args, handle, rt_image_load(path, false, &error), &error);
        image = *handle;
    }
    account_for(L, 2 * sizeof(RtPixel) * (size_t)rt_image_width(image) *
                       (size_t)rt_image_height(image));
    return image;
}

int arg_place(const Args *args, int field) {
    return (int)fmin(fmax(floor(arg_number_or(args, field, 1)) - 1, -INT_MAX), INT_MAX);
}

static int overlay(lua_State *L) {
    static const Signature signature = {"effect.overlay", 3, {"image", "x", "y"}};
    Args args = args_read(L, &signature);
    int x = arg_place(&args, 1), y = arg_place(&args, 2);
    const RtImage *image = arg_pixels(&args, 0, "an image or a file's name");
    RtError error;
    void **handle = handle_new(L, &EFFECT);
    return handle_fill(&args, handle, rt_effect_overlay(image, x, y, &error), &error);
}

/* (x, y) is the top left of the first line, or its top middle or right, as `align` has it. */
static int text(lua_State *L) {
    enum { STRING, X, Y, SIZE, COLOR, FONT };
    static const Signature signature = {
        "effect.text", 6, {"string", "x", "y", "size", "color", "font", "align"}};
    const double ascent = 0.8; /* of the em, which has room for the tall letters of most fonts */
    Args args = args_with_options(L, &signature);
    double size = arg_given(&args, SIZE) ? arg_positive(&args, SIZE) : 32,
           x = arg_number_or(&args, X, 1) - 1,
           baseline = arg_number_or(&args, Y, 1) - 1 + round(ascent * size);
    RtVec3 color = arg_color_or(&args, COLOR, rt_splat(1));
    RtOutline *letters = push_text(&args, size, FONT);
    RtVec3 low, high;
    if (rt_outline_bounds(letters, &low, &high))
        account_for(L, 2 * sizeof(RtPixel) *
                           (size_t)fmin((high.x - low.x) * (high.y - low.y), RT_MAX_IMAGE_PIXELS));
    RtError error;
    void **handle = handle_new(L, &EFFECT);
    return handle_fill(&args, handle, rt_effect_outline(letters, color, x, baseline, &error),
                       &error);
}

static RtEffect *arg_effect(const Args *args, int field) {
    lua_State *L = args->L;
    RtEffect *effect = handle_test(L, arg_slot(args, field), &EFFECT);
    if (effect) return effect;
    if (!lua_isfunction(L, arg_slot(args, field)))
        arg_mismatch(args, field, "effects, such as effect.bloom() or a function(color, u, v)");
    if (lua_iscfunction(L, arg_slot(args, field)))
        raise_error(L, args->signature->name, "'%s' has a built-in function: call it, as in %s",
                    args->signature->fields[field], "effect.bloom()");
    RtFormula *formula = arg_effect_formula(args, field);
    RtError error;
    void **handle = handle_new(L, &EFFECT);
    handle_fill(args, handle, rt_effect_formula(formula, &error), &error);
    lua_replace(L, arg_slot(args, field));
    return *handle;
}

RtEffect *arg_effects(const Args *args, int field) {
    lua_State *L = args->L;
    int list = arg_slot(args, field), top = lua_gettop(L);
    if (!lua_istable(L, list)) return arg_effect(args, field);
    size_t length = 0, count = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) length++;
    RtEffect **effects = lua_newuserdatauv(L, length * sizeof(RtEffect *), 0);
    lua_newtable(L); /* which keeps them alive */
    for (size_t i = 1; i <= length; i++, lua_settop(L, top + 2)) {
        if (lua_rawgeti(L, list, (lua_Integer)i) == LUA_TNIL)
            raise_error(L, args->signature->name, "'%s' must be a list without names or gaps",
                        args->signature->fields[field]);
        if (!lua_toboolean(L, -1)) continue;
        effects[count++] = arg_effect(&(Args){L, args->signature, top + 3 - field}, field);
        lua_rawseti(L, top + 2, (lua_Integer)count);
    }
    RtError error;
    void **handle = handle_new(L, &EFFECT);
    handle_fill(args, handle, rt_effect_chain(effects, count, &error), &error);
    lua_replace(L, list);
    lua_settop(L, top);
    return *handle;
}

static void *read_backdrop(const char *path, RtError *error) {
    RtImage *image = rt_image_load(path, false, error);
    RtBackdrop *backdrop = image ? rt_backdrop_image(image, error) : NULL;
    rt_image_release(image);
    return backdrop;
}

static RtBackdrop *push_file_backdrop(const Args *args, int field) {
    static const LastFile last = {&BACKDROP, read_backdrop};
    bool is_new = false;
    RtBackdrop *backdrop =
        push_last_file(args, &last, push_found_path(args->L, arg_path(args, field)), &is_new);
    if (is_new) account_for(args->L, rt_backdrop_bytes(backdrop));
    return backdrop;
}

static RtBackdrop *push_backdrop(const Args *args, int field) {
    lua_State *L = args->L;
    int slot = arg_slot(args, field);
    bool is_text = lua_type(L, slot) == LUA_TSTRING;
    if (is_text && strchr(lua_tostring(L, slot), '.')) return push_file_backdrop(args, field);
    bool is_color = is_text || to_color(L, slot, &(RtVec3){0});
    RtVec3 color = is_color ? arg_color(args, field) : rt_splat(0);
    const RtImage *image =
        is_color ? NULL : arg_pixels(args, field, "a color, an image or a file's name");
    RtError error;
    void **handle = handle_new(L, &BACKDROP);
    handle_fill(args, handle,
                image ? rt_backdrop_image(image, &error) : rt_backdrop_color(color, &error),
                &error);
    return *handle;
}

RtBackdrop *arg_backdrop(const Args *args, int field) {
    int top = lua_gettop(args->L);
    RtBackdrop *backdrop = push_backdrop(args, field);
    lua_replace(args->L, arg_slot(args, field));
    lua_settop(args->L, top);
    return backdrop;
}

void open_effect(lua_State *L) {
    static const luaL_Reg functions[] = {{"bloom", bloom},
                                         {"vignette", vignette},
                                         {"blur", blur},
                                         {"grain", grain},
                                         {"overlay", overlay},
                                         {"text", text},
                                         {0}};
    type_register(L, &EFFECT);
    type_register(L, &BACKDROP);
    type_register(L, &PIXELS);
    namespace_new(L, "effect", functions, NULL);
    lua_setfield(L, -2, "effect");
}
