#include "lua/bindings.h"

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

static void release(void *sky) { rt_sky_release(sky); }

const Type SKY = {.name = "sky", .release = release};

void open_sky(lua_State *L) {
    static const luaL_Reg functions[] = {{"gradient", gradient}, {0}};
    type_register(L, &SKY);
    namespace_new(L, "sky", functions, NULL);
    lua_setfield(L, -2, "sky");
}
