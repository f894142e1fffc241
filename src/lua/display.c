/* How linear light is shown: the fields that render and image:save share. */
#include "lua/bindings.h"
#include <strings.h>

static RtTonemap arg_tonemap(const Args *args, int field) {
    static const char *const names[] = {"none", "neutral", "agx", NULL}; /* by RtTonemap */
    int slot = arg_slot(args, field);
    if (!lua_toboolean(args->L, slot)) return RT_TONEMAP_NONE;
    for (int i = 0; names[i] && lua_type(args->L, slot) == LUA_TSTRING; i++)
        if (strcasecmp(lua_tostring(args->L, slot), names[i]) == 0) return (RtTonemap)i;
    arg_mismatch(args, field, push_choices(args->L, names));
}

RtDisplay arg_display(const Args *args, int exposure) {
    int gamma = exposure + 1, tonemap = exposure + 2, bits = exposure + 3, quality = exposure + 4,
        slot = arg_slot(args, gamma);
    RtDisplay display = {.exposure = arg_number_or(args, exposure, 0),
                         .tonemap = arg_tonemap(args, tonemap),
                         .threads = scheduler_options(api_scheduler(args->L))->threads};
    if (arg_given(args, bits)) display.bits = (int)arg_integer(args, bits, 8, 16);
    if (arg_given(args, quality)) display.quality = (int)arg_integer(args, quality, 1, 100);
    bool srgb = lua_type(args->L, slot) == LUA_TSTRING &&
                strcasecmp(lua_tostring(args->L, slot), "srgb") == 0;
    if (lua_type(args->L, slot) == LUA_TNUMBER)
        display.gamma = arg_positive(args, gamma);
    else if (arg_given(args, gamma) && !srgb)
        arg_mismatch(args, gamma, "a number or \"srgb\" (the only string allowed)");
    RtError error;
    args_check(args, rt_display_check(&display, &error), &error);
    return display;
}

double arg_fps(const Args *args, int field) {
    if (!arg_given(args, field)) return 0;
    double fps = arg_number(args, field);
    RtError error;
    args_check(args, check_range("fps", fps, 0.01, 1000, &error), &error);
    return fps;
}
