#include "lua/bindings.h"
#include "lua/files.h"
#include <string.h>

RtPaint arg_paint(const Args *args, int field) {
    RtPaint paint = {.texture = handle_test(args->L, arg_slot(args, field), &TEXTURE)};
    if (paint.texture) return paint;
    bool is_name = lua_type(args->L, arg_slot(args, field)) == LUA_TSTRING &&
                   strchr(lua_tostring(args->L, arg_slot(args, field)), '.');
    if (is_name || handle_test(args->L, arg_slot(args, field), &IMAGE))
        raise_error(args->L, args->signature->name,
                    "'%s' is an image or its file: make a texture of it with texture.image(...)",
                    args->signature->fields[field]);
    if (!to_color(args->L, arg_slot(args, field), &paint.color))
        arg_mismatch(args, field, "a color, \"#rrggbb\", a number or a texture");
    return rt_color(arg_color(args, field));
}

RtPaint arg_amount_or(const Args *args, int field, double fallback) {
    RtPaint paint = {.texture = handle_test(args->L, arg_slot(args, field), &TEXTURE)};
    return paint.texture ? paint : rt_amount(arg_number_or(args, field, fallback));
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

static int image(lua_State *L) {
    enum { PATH, PICTURE };
    static const Signature signature = {"texture.image", 1, {"path", "image"}};
    Args args = args_read(L, &signature);
    if (arg_given(&args, PATH) && arg_given(&args, PICTURE))
        raise_error(L, signature.name, "give 'path' or 'image', not both");
    int field = arg_given(&args, PICTURE) ? PICTURE : PATH;
    Picture *picture = handle_test(L, arg_slot(&args, field), &IMAGE);
    if (!picture && !lua_isstring(L, arg_slot(&args, field)))
        arg_mismatch(&args, field, "a file's name or an image");
    const RtImage *pixels = picture ? pixels_of(L, picture) : NULL;
    const char *path = picture ? NULL : push_found_path(L, arg_path(&args, field));
    RtError error;
    void **handle = handle_new(L, &TEXTURE);
    handle_fill(&args, handle,
                pixels ? rt_image_texture(pixels, &error) : rt_file_texture(path, &error), &error);
    account_for(L, rt_texture_bytes(*handle));
    return 1;
}

static void release(void *texture) { rt_texture_release(texture); }

const Type TEXTURE = {.name = "texture", .release = release};

void open_texture(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"checker", checker}, {"noise", noise}, {"image", image}, {0}};
    type_register(L, &TEXTURE);
    namespace_new(L, "texture", functions, NULL);
    lua_setfield(L, -2, "texture");
}
