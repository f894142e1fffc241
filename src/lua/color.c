/* Colours are vec3s in linear light. These are the ways to name one. */
#include "lua/bindings.h"
#include <stdlib.h>
#include <string.h>

static RtVec3 from_srgb(double r, double g, double b) {
    return rt_vec3(rt_srgb_to_linear(r), rt_srgb_to_linear(g), rt_srgb_to_linear(b));
}

/* "#rrggbb" or CSS's "#rgb". Without its # a text could be meant as a number. */
static bool parse_hex(const char *text, size_t length, RtVec3 *color) {
    static const char spaces[] = " \t\r\n";
    const char *mark = text + strspn(text, spaces);
    if (*mark != '#') return false;
    size_t digits = strspn(mark + 1, "0123456789abcdefABCDEF");
    const char *end = mark + 1 + digits;
    if ((digits != 3 && digits != 6) || end + strspn(end, spaces) != text + length) return false;
    long rgb = strtol(mark + 1, NULL, 16), bits = digits == 3 ? 4 : 8, most = (1 << bits) - 1;
    *color =
        from_srgb((double)(rgb >> 2 * bits) / (double)most,
                  (double)(rgb >> bits & most) / (double)most, (double)(rgb & most) / (double)most);
    return true;
}

bool to_color(lua_State *L, int index, RtVec3 *color) {
    if (lua_type(L, index) == LUA_TSTRING)
        return parse_hex(lua_tostring(L, index), lua_rawlen(L, index), color);
    if (lua_type(L, index) != LUA_TNUMBER) return to_vec3(L, index, color);
    *color = rt_splat(lua_tonumber(L, index));
    return true;
}

static int new_color(lua_State *L) {
    static const Signature signature = {"color", 3, {"r", "g", "b"}};
    if (lua_gettop(L) == 2 && lua_istable(L, 2) && lua_rawlen(L, 2) == 1 &&
        lua_rawgeti(L, 2, 1) != LUA_TNONE) {
        if (lua_type(L, -1) == LUA_TSTRING) lua_copy(L, -1, 2); /* color{"#rrggbb"} */
        lua_pop(L, 1);
    }
    if (lua_gettop(L) != 2 || lua_type(L, 2) != LUA_TSTRING)
        return push_vec3(L, read_components(L, &signature));
    RtVec3 color;
    if (!to_color(L, 2, &color))
        raise_error(L, "color", "a color in text must look like \"#87ceeb\", not \"%s\"",
                    lua_tostring(L, 2));
    return push_vec3(L, color);
}

/* `start` is where on the wheel, in sixths of a turn, this channel begins to fade. */
static double hsv_channel(double start, double hue, double saturation, double value) {
    double sixths = hue / 60 - start;
    sixths -= 6 * floor(sixths / 6);
    return value * (1 - saturation * fmax(0, fmin(fmin(sixths, 4 - sixths), 1)));
}

static int hsv(lua_State *L) {
    enum { DEGREES, SATURATION, VALUE };
    static const Signature signature = {"color.hsv", 3, {"degrees", "s", "v"}};
    Args args = args_of_numbers(L, &signature);
    double hue = arg_number(&args, DEGREES), s = arg_number(&args, SATURATION),
           v = arg_number(&args, VALUE);
    RtError error;
    args_check(&args, check_range("s", s, 0, 1, &error) && check_range("v", v, 0, 1, &error),
               &error);
    return push_vec3(L, from_srgb(hsv_channel(1, hue, s, v), hsv_channel(3, hue, s, v),
                                  hsv_channel(5, hue, s, v)));
}

void open_color(lua_State *L) {
    static const luaL_Reg functions[] = {{"hsv", hsv}, {0}};
    namespace_new(L, "color", functions, new_color);
    lua_setfield(L, -2, "color");
}
