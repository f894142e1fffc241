#include "lua/bindings.h"
#include <string.h>

/* NULL unless it is a texture, or a function, which one then replaces in the field's slot. */
static RtTexture *texture_in(const Args *args, int field) {
    lua_State *L = args->L;
    if (lua_isfunction(L, arg_slot(args, field))) {
        RtFormula *formula = arg_texture_formula(args, field);
        RtError error;
        void **handle = handle_new(L, &TEXTURE);
        handle_fill(args, handle, rt_formula_texture(formula, &error), &error);
        lua_replace(L, arg_slot(args, field));
    }
    return handle_test(L, arg_slot(args, field), &TEXTURE);
}

RtPaint arg_paint(const Args *args, int field) {
    lua_State *L = args->L;
    int slot = arg_slot(args, field);
    RtPaint paint = {.texture = texture_in(args, field)};
    if (paint.texture) return paint;
    if (to_color(L, slot, &paint.color)) return rt_color(arg_finite(args, field, paint.color));
    if ((lua_type(L, slot) == LUA_TSTRING && strchr(lua_tostring(L, slot), '.')) ||
        handle_test(L, slot, &IMAGE))
        raise_error(L, args->signature->name,
                    "'%s' is an image or its file: make a texture of it with texture.image(...)",
                    args->signature->fields[field]);
    arg_mismatch(args, field, "a color, \"#rrggbb\", a number, a texture or a function");
}

RtPaint arg_paint_or(const Args *args, int field, RtPaint fallback) {
    return arg_given(args, field) ? arg_paint(args, field) : fallback;
}

RtPaint arg_amount_or(const Args *args, int field, double fallback) {
    RtPaint paint = {.texture = texture_in(args, field)};
    return paint.texture ? paint : rt_amount(arg_number_or(args, field, fallback));
}

/* scripts/api_shims.lua has the same defaults. */
int call_texture(lua_State *L) {
    static const Signature in_full = {"texture", 4, {"p", "n", "u", "v"}},
                           flat = {"texture", 2, {"u", "v"}};
    const RtTexture *texture = check_self(L, &TEXTURE);
    bool is_flat = lua_type(L, 2) == LUA_TNUMBER;
    Args args = args_after_self(L, is_flat ? &flat : &in_full);
    RtVec3 p = {0, 0, 0}, n = {0, 1, 0}, color;
    if (!is_flat) p = arg_vec3(&args, 0);
    if (!is_flat) n = arg_vec3_or(&args, 1, n);
    double u = is_flat ? arg_number(&args, 0) : arg_number_or(&args, 2, 0);
    double v = is_flat ? arg_number(&args, 1) : arg_number_or(&args, 3, 0);
    RtError error;
    args_check(
        &args,
        rt_texture_color(texture, (double[]){p.x, p.y, p.z, n.x, n.y, n.z, u, v}, &color, &error),
        &error);
    return push_vec3(L, color);
}

static int checker(lua_State *L) {
    static const Signature signature = {"texture.checker", 3, {"size", "even", "odd"}};
    Args args = args_of_numbers(L, &signature);
    double size = arg_positive(&args, 0);
    RtPaint even = arg_paint(&args, 1), odd = arg_paint(&args, 2);
    RtError error;
    void **handle = handle_new(L, &TEXTURE);
    return handle_fill(&args, handle, rt_checker(size, even, odd, &error), &error);
}

static int noise(lua_State *L) {
    static const Signature signature = {"texture.noise", 1, {"scale"}};
    Args args = args_read(L, &signature);
    double scale = arg_number_or(&args, 0, 1);
    RtError error;
    void **handle = handle_new(L, &TEXTURE);
    return handle_fill(&args, handle, rt_marble(scale, &error), &error);
}

static void release(void *texture) { rt_texture_release(texture); }

static const luaL_Reg METAMETHODS[] = {{"__call", call_texture}, {0}};

const Type TEXTURE = {.name = "texture", .metamethods = METAMETHODS, .release = release};

void open_texture(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"checker", checker}, {"noise", noise}, {"image", image_texture}, {0}};
    type_register(L, &TEXTURE);
    open_texture_cache(L);
    namespace_new(L, "texture", functions, NULL);
    lua_setfield(L, -2, "texture");
}
