/* `outline`, and `text`, which is one that is extruded. */
#include "lua/outline.h"
#include "base/path.h"
#include "lua/files.h"
#include "lua/lists.h"
#include <string.h>
#include <strings.h>

static void release(void *outline) { rt_outline_release(outline); }
static void release_fonts(void *fonts) { rt_fonts_release(fonts); }

static const Type OUTLINE;
static const Type FONTS = {.name = "fonts", .release = release_fonts};

/* Roughly, so that the collector keeps up with a title in each frame. */
enum { OUTLINE_BYTES = 16 << 10, EXTRUSION_BYTES = 512 << 10 };

static void **outline_handle(lua_State *L) {
    account_for(L, OUTLINE_BYTES);
    return handle_new(L, &OUTLINE);
}

static const char *arg_string(const Args *args, int field) {
    int slot = arg_slot(args, field);
    size_t length = 0;
    const char *string = lua_tolstring(args->L, slot, &length);
    if (!string) arg_mismatch(args, field, "a string");
    if (strlen(string) != length)
        raise_error(args->L, args->signature->name,
                    "'%s' has a zero byte, as UTF-16 does: save its file as UTF-8",
                    args->signature->fields[field]);
    return string;
}

/* A table of several items is the list itself, and no table of arguments. */
static int polygon(lua_State *L) {
    static const Signature signature = {"outline.polygon", 1, {"points"}};
    bool is_bare = lua_gettop(L) == 1 && lua_istable(L, 1) && lua_rawlen(L, 1) > 1;
    Args args = is_bare ? (Args){L, &signature, 1} : args_read(L, &signature);
    size_t count = list_length(&args, 0);
    ItemType pair = {"a pair of finite numbers {x, y}", UV.size, UV.read};
    const double *points = read_list(&args, 0, &pair, count);
    RtError error;
    void **handle = outline_handle(L);
    return handle_fill(&args, handle, rt_outline_polygon(points, count, &error), &error);
}

static int circle(lua_State *L) {
    static const Signature signature = {"outline.circle", 1, {"radius"}};
    Args args = args_read(L, &signature);
    double radius = arg_number(&args, 0);
    RtError error;
    void **handle = outline_handle(L);
    return handle_fill(&args, handle, rt_outline_circle(radius, &error), &error);
}

static int rectangle(lua_State *L) {
    static const Signature signature = {"outline.rectangle", 2, {"width", "height"}};
    Args args = args_read(L, &signature);
    double width = arg_number(&args, 0), height = arg_number(&args, 1);
    RtError error;
    void **handle = outline_handle(L);
    return handle_fill(&args, handle, rt_outline_rectangle(width, height, &error), &error);
}

static int path(lua_State *L) {
    static const Signature signature = {"outline.path", 1, {"data"}};
    Args args = args_read(L, &signature);
    const char *data = arg_string(&args, 0);
    RtError error;
    void **handle = outline_handle(L);
    return handle_fill(&args, handle, rt_outline_path(data, &error), &error);
}

/* A film may read its file for each frame. */
static void warn_once(lua_State *L, const char *message) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "rtlua.warnings");
    if (lua_getfield(L, -1, message) == LUA_TNIL) fprintf(stderr, "rtlua: warning: %s\n", message);
    lua_pushboolean(L, true);
    lua_setfield(L, -3, message);
    lua_pop(L, 2);
}

static int svg(lua_State *L) {
    static const Signature signature = {"outline.svg", 1, {"path"}};
    Args args = args_read(L, &signature);
    const char *file = push_found_path(L, arg_path(&args, 0));
    RtError warning, error;
    void **handle = outline_handle(L);
    handle_fill(&args, handle, rt_outline_svg(file, &warning, &error), &error);
    if (*warning.message) warn_once(L, warning.message);
    return 1;
}

/* One for each Lua state, made when it is first asked for. */
static RtFonts *installed_fonts(const Args *args) {
    static const char KEY = 0;
    lua_State *L = args->L;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &KEY);
    RtFonts *fonts = handle_test(L, -1, &FONTS);
    lua_pop(L, 1);
    if (fonts) return fonts;
    RtError error;
    void **handle = handle_new(L, &FONTS);
    handle_fill(args, handle, rt_fonts_new(&error), &error);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &KEY);
    return *handle;
}

static bool is_font_file(const char *name) {
    static const char *const EXTENSIONS[] = {".ttf",   ".otf", ".ttc", ".otc", ".woff",
                                             ".woff2", ".pfb", ".pfa", NULL};
    for (const char *const *extension = EXTENSIONS; *extension; extension++)
        if (strcasecmp(path_extension(name), *extension) == 0) return true;
    return strpbrk(name, "/\\");
}

/* Sets the text's file and style, or its family, if the field is given. May push onto the stack. */
static void arg_font(const Args *args, int field, RtText *text) {
    if (!arg_given(args, field)) return;
    if (lua_type(args->L, arg_slot(args, field)) != LUA_TSTRING)
        arg_mismatch(args, field, "a file or the name of a family");
    const char *name = arg_string(args, field);
    const char *colon = strchr(path_extension(name), ':');
    const char *file = colon ? lua_pushlstring(args->L, name, (size_t)(colon - name)) : name;
    if (is_font_file(file)) {
        text->font_file = push_found_path(args->L, file);
        text->style = colon ? colon + 1 : NULL;
    } else {
        text->family = name;
    }
}

static RtAlign arg_align(const Args *args, int field) {
    static const char *const NAMES[] = {"left", "center", "right", NULL};
    const char *name = arg_given(args, field) ? arg_string(args, field) : NAMES[0];
    for (int i = 0; NAMES[i]; i++)
        if (strcmp(name, NAMES[i]) == 0) return (RtAlign)i;
    raise_error(args->L, args->signature->name, "'align' must be %s, not \"%s\"",
                push_choices(args->L, NAMES), name);
}

RtOutline *push_text(const Args *args, double size, int font) {
    RtText text = {.string = arg_string(args, 0), .size = size, .align = arg_align(args, font + 1)};
    arg_font(args, font, &text);
    RtFonts *fonts = installed_fonts(args);
    RtError error;
    void **handle = outline_handle(args->L);
    handle_fill(args, handle, rt_outline_text(fonts, &text, &error), &error);
    return *handle;
}

static int outline_text(lua_State *L) {
    static const Signature signature = {"outline.text", 2, {"string", "size", "font", "align"}};
    Args args = args_with_options(L, &signature);
    push_text(&args, arg_number_or(&args, 1, 1), 2);
    return 1;
}

/* `material` follows `bevel`. */
static int push_extrusion(const Args *args, const RtOutline *outline, double depth, int bevel) {
    double radius = arg_number_or(args, bevel, 0);
    RtMaterial *material = arg_material(args, bevel + 1);
    account_for(args->L, EXTRUSION_BYTES);
    RtError error;
    void **handle = handle_new(args->L, &SHAPE);
    return handle_fill(args, handle, rt_outline_extrude(outline, depth, radius, material, &error),
                       &error);
}

static int text(lua_State *L) {
    static const Signature signature = {
        "text", 3, {"string", "size", "depth", "bevel", "material", "font", "align"}};
    Args args = args_with_options(L, &signature);
    double depth = arg_number_or(&args, 2, 0.2);
    return push_extrusion(&args, push_text(&args, arg_number_or(&args, 1, 1), 5), depth, 3);
}

static int extrude(lua_State *L) {
    static const Signature signature = {"extrude", 1, {"depth", "bevel", "material"}};
    RtOutline *outline = check_self(L, &OUTLINE);
    Args args = args_with_options_from(L, &signature, 2);
    return push_extrusion(&args, outline, arg_number(&args, 0), 1);
}

typedef RtOutline *Boolean(const RtOutline *, const RtOutline *, RtError *);

static int combine(lua_State *L, const char *symbol, Boolean *make) {
    RtOutline *a = handle_test(L, 1, &OUTLINE), *b = handle_test(L, 2, &OUTLINE);
    if (!a || !b)
        raise_error(L, "outline", "'%s' needs an outline on each side, not %s", symbol,
                    describe_value(L, a ? 2 : 1));
    static const Signature signature = {.name = "outline"};
    RtError error;
    void **handle = outline_handle(L);
    return handle_fill(&(Args){L, &signature, 0}, handle, make(a, b, &error), &error);
}

static int subtract(lua_State *L) { return combine(L, "-", rt_outline_difference); }
static int intersect(lua_State *L) { return combine(L, "&", rt_outline_intersection); }
static int unite(lua_State *L) { return combine(L, "|", rt_outline_union); }

typedef RtOutline *ByNumber(const RtOutline *, double, RtError *);
typedef RtOutline *ByPair(const RtOutline *, double, double, RtError *);

static int by_number(lua_State *L, const Signature *signature, ByNumber *make) {
    RtOutline *outline = check_self(L, &OUTLINE);
    Args args = args_after_self(L, signature);
    double number = arg_number(&args, 0);
    RtError error;
    void **handle = outline_handle(L);
    return handle_fill(&args, handle, make(outline, number, &error), &error);
}

/* Two numbers, a pair, or a vec3. Only a scale can be one number for both axes. */
static int by_pair(lua_State *L, const Signature *signature, ByPair *make) {
    RtOutline *outline = check_self(L, &OUTLINE);
    Args args = args_after_self(L, signature);
    double pair[2];
    lua_pushvalue(L, arg_slot(&args, 0));
    if (arg_given(&args, 1) || !UV.read(L, pair)) {
        pair[0] = arg_number(&args, 0);
        pair[1] =
            make == rt_outline_scale ? arg_number_or(&args, 1, pair[0]) : arg_number(&args, 1);
    }
    RtError error;
    void **handle = outline_handle(L);
    return handle_fill(&args, handle, make(outline, pair[0], pair[1], &error), &error);
}

static int offset(lua_State *L) {
    static const Signature signature = {"offset", 1, {"distance"}};
    return by_number(L, &signature, rt_outline_offset);
}

static int rotate(lua_State *L) {
    static const Signature signature = {"rotate", 1, {"degrees"}};
    return by_number(L, &signature, rt_outline_rotate);
}

static int translate(lua_State *L) {
    static const Signature signature = {"translate", 2, {"x", "y"}};
    return by_pair(L, &signature, rt_outline_translate);
}

static int scale(lua_State *L) {
    static const Signature signature = {"scale", 2, {"x", "y"}};
    return by_pair(L, &signature, rt_outline_scale);
}

/* Nil for an empty outline. */
static int bounds(lua_State *L) {
    RtVec3 low, high;
    if (rt_outline_bounds(check_self(L, &OUTLINE), &low, &high))
        return push_vec3(L, low) + push_vec3(L, high);
    lua_pushnil(L);
    return 1;
}

static const luaL_Reg METHODS[] = {{"extrude", extrude},
                                   {"offset", offset},
                                   {"translate", translate},
                                   {"rotate", rotate},
                                   {"scale", scale},
                                   {"bounds", bounds},
                                   {0}};
static const luaL_Reg METAMETHODS[] = {
    {"__sub", subtract}, {"__band", intersect}, {"__bor", unite}, {0}};

static const Type OUTLINE = {
    .name = "outline", .methods = METHODS, .metamethods = METAMETHODS, .release = release};

void open_outline(lua_State *L) {
    static const luaL_Reg functions[] = {{"polygon", polygon},
                                         {"circle", circle},
                                         {"rectangle", rectangle},
                                         {"path", path},
                                         {"svg", svg},
                                         {"text", outline_text},
                                         {0}};
    type_register(L, &OUTLINE);
    type_register(L, &FONTS);
    namespace_new(L, "outline", functions, NULL);
    lua_setfield(L, -2, "outline");
    lua_pushcfunction(L, text);
    lua_setfield(L, -2, "text");
}
