#include "lua/ample_stack.h"
#include "lua/bindings.h"
#include "lua/effect.h"
#include "lua/files.h"
#include <float.h>
#include <limits.h>

void account_for_picture(lua_State *L, const Picture *picture) {
    if (!picture->image) return;
    size_t bytes = (size_t)rt_image_width(picture->image) *
                   (size_t)rt_image_height(picture->image) * sizeof(RtPixel);
    int layers = rt_image_exact(picture->image) ? 2 : 1;
    account_for(L, bytes * (size_t)(layers + __builtin_popcount(picture->frame.passes)));
}

/* Ends a constructor, and takes over the reference to `image`. If that is NULL, it raises. */
static int fill_with_image(const Args *args, void **handle, RtImage *image, RtError *error) {
    Picture *picture = image ? picture_of_image(image, error) : NULL;
    rt_image_release(image);
    if (!picture) raise_error(args->L, args->signature->name, "%s", error->message);
    *handle = picture;
    account_for_picture(args->L, picture);
    return 1;
}

/* The fields of a table of options, which may be left out. */
static Args arg_options(const Args *args, int field, const Signature *fields) {
    if (arg_given(args, field) && !lua_istable(args->L, arg_slot(args, field)))
        arg_mismatch(args, field, "a table");
    return args_from_table(args->L, fields, arg_slot(args, field));
}

static int arg_side(const Args *args, int field) {
    return (int)arg_integer(args, field, 1, RT_MAX_IMAGE_SIDE);
}

static int new_image(lua_State *L) {
    static const Signature signature = {"image", 2, {"width", "height"}};
    Args args = args_after_self(L, &signature);
    int width = arg_side(&args, 0), height = arg_side(&args, 1);
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    return fill_with_image(&args, handle, rt_image_new(width, height, &error), &error);
}

/* `linear` may stand among the options, or beside the path in a single table. */
static int load(lua_State *L) {
    enum { PATH, OPTIONS, LINEAR };
    static const Signature signature = {"image.load", 2, {"path", "options", "linear"}},
                           option_fields = {"image.load", 0, {"linear"}};
    Args args = args_read(L, &signature);
    const char *path = push_found_path(L, arg_path(&args, PATH));
    Args options = arg_options(&args, OPTIONS, &option_fields);
    bool linear = arg_boolean_or(&options, 0, arg_boolean_or(&args, LINEAR, false));
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    return fill_with_image(&args, handle, rt_image_load(path, linear, &error), &error);
}

RtImage *pixels_of(lua_State *L, Picture *picture) {
    if (picture->image) return picture->image;
    RtError error;
    if (!scheduler_develop(api_scheduler(L), picture, &error))
        raise_error(L, "image", "%s", error.message);
    account_for_picture(L, picture);
    return picture->image;
}

static RtImage *pixels_to_change(lua_State *L) {
    Picture *picture = check_self(L, &IMAGE);
    RtImage *image = pixels_of(L, picture);
    picture->is_as_rendered = false;
    return image;
}

/* The pixel that the first two fields name. */
static RtPixel *arg_pixel(const Args *args, RtImage *image) {
    lua_Integer x = arg_integer(args, 0, 1, rt_image_width(image)),
                y = arg_integer(args, 1, 1, rt_image_height(image));
    return rt_image_pixels(image) + (y - 1) * rt_image_width(image) + (x - 1);
}

static int get(lua_State *L) {
    static const Signature signature = {"get", 2, {"x", "y"}};
    RtImage *image = pixels_of(L, check_self(L, &IMAGE));
    Args args = args_after_self(L, &signature);
    RtPixel pixel = *arg_pixel(&args, image);
    push_vec3(L, rt_vec3((double)pixel.r, (double)pixel.g, (double)pixel.b));
    lua_pushnumber(L, (double)pixel.a);
    return 2;
}

static int set(lua_State *L) {
    enum { COLOR = 2, ALPHA };
    static const Signature signature = {"set", 4, {"x", "y", "color", "alpha"}};
    RtImage *image = pixels_to_change(L);
    Args args = args_after_self(L, &signature);
    RtPixel *pixel = arg_pixel(&args, image);
    RtVec3 color = arg_color(&args, COLOR);
    double alpha = arg_number_or(&args, ALPHA, 1);
    RtError error;
    args_check(&args,
               check_range("color", rt_largest(rt_abs(color)), 0, (double)FLT_MAX, &error) &&
                   check_range("alpha", alpha, 0, 1, &error),
               &error);
    *pixel = (RtPixel){(float)color.x, (float)color.y, (float)color.z, (float)alpha};
    if (rt_image_exact(image)) *arg_pixel(&args, rt_image_exact(image)) = (RtPixel){0};
    return 0;
}

static int paste(lua_State *L) {
    static const Signature signature = {"paste", 3, {"other", "x", "y"}};
    RtImage *image = pixels_to_change(L);
    Args args = args_after_self(L, &signature);
    const RtImage *other = pixels_of(L, arg_value(&args, 0, &IMAGE));
    int x = (int)arg_integer(&args, 1, -INT_MAX, INT_MAX),
        y = (int)arg_integer(&args, 2, -INT_MAX, INT_MAX);
    RtError error;
    args_check(&args, !rt_image_exact(other) || rt_image_add_exact(image, &error), &error);
    rt_image_paste(image, other, x - 1, y - 1);
    return 0;
}

static int threads_of(lua_State *L) { return scheduler_options(api_scheduler(L))->threads; }

/* As fill_with_image, for one that is made from `self`, and so has its place in a film. */
static int fill_with_derived(const Args *args, void **handle, RtImage *image, RtError *error) {
    fill_with_image(args, handle, image, error);
    const Picture *self = check_self(args->L, &IMAGE);
    ((Picture *)*handle)->frame.number = self->frame.number;
    return 1;
}

static int crop(lua_State *L) {
    static const Signature signature = {"crop", 4, {"x", "y", "width", "height"}};
    const RtImage *image = pixels_of(L, check_self(L, &IMAGE));
    Args args = args_after_self(L, &signature);
    int x = arg_side(&args, 0), y = arg_side(&args, 1), width = arg_side(&args, 2),
        height = arg_side(&args, 3);
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    return fill_with_derived(&args, handle,
                             rt_image_crop(image, x - 1, y - 1, width, height, &error), &error);
}

static int in_proportion(int side, double ratio) {
    return (int)fmin(fmax(1, round(side * ratio)), INT_MAX);
}

/* A side that is left out follows from the other. */
static int resize(lua_State *L) {
    static const Signature signature = {"resize", 2, {"width", "height"}};
    const RtImage *image = pixels_of(L, check_self(L, &IMAGE));
    Args args = args_after_self(L, &signature);
    double aspect = (double)rt_image_width(image) / rt_image_height(image);
    int height = arg_given(&args, 1) ? arg_side(&args, 1) : 0,
        width = height && !arg_given(&args, 0) ? in_proportion(height, aspect) : arg_side(&args, 0);
    if (!height) height = in_proportion(width, 1 / aspect);
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    return fill_with_derived(&args, handle,
                             rt_image_resize(image, width, height, threads_of(L), &error), &error);
}

static RtImage *over_backdrop(const RtImage *image, const RtBackdrop *backdrop, int x, int y,
                              int threads, RtError *error) {
    RtImage *below = rt_backdrop_picture(backdrop, rt_image_width(image), rt_image_height(image),
                                         threads, error),
            *result = below ? rt_image_over(image, below, x, y, threads, error) : NULL;
    rt_image_release(below);
    return result;
}

static int over(lua_State *L) {
    enum { BELOW, X, Y };
    static const Signature signature = {"over", 3, {"below", "x", "y"}};
    const RtImage *image = pixels_of(L, check_self(L, &IMAGE));
    Args args = args_after_self(L, &signature);
    int x = arg_place(&args, X), y = arg_place(&args, Y), threads = threads_of(L);
    Picture *picture = handle_test(L, arg_slot(&args, BELOW), &IMAGE);
    const RtImage *below = picture ? pixels_of(L, picture) : NULL;
    const RtBackdrop *backdrop = below ? NULL : arg_backdrop(&args, BELOW);
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    return fill_with_derived(&args, handle,
                             below ? rt_image_over(image, below, x, y, threads, &error)
                                   : over_backdrop(image, backdrop, x, y, threads, &error),
                             &error);
}

/* Such a table is one argument, and not a table of them. */
static bool is_plain_list(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    bool has_names = false;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) has_names |= !lua_isinteger(L, -2);
    return !has_names;
}

static int apply(lua_State *L) {
    static const Signature signature = {"apply", 1, {"effects"}};
    Picture *picture = check_self(L, &IMAGE);
    Args args = lua_gettop(L) == 2 && is_plain_list(L, 2) ? (Args){L, &signature, 2}
                                                          : args_after_self(L, &signature);
    const RtEffect *effects = arg_effects(&args, 0);
    const RtImage *image = pixels_of(L, picture);
    RtEffectOptions options = {.number = picture->frame.number, .threads = threads_of(L)};
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    return fill_with_derived(&args, handle, rt_image_apply(image, effects, options, &error),
                             &error);
}

static int save_image(lua_State *L) {
    enum { PATH, OPTIONS };
    enum { EXPOSURE, FPS = 5 };
    static const Signature signature = {"save", 2, {"path", "options"}},
                           display_fields = {
                               "save",
                               0,
                               {"exposure", "gamma", "tonemap", "bits", "quality", "fps"}};
    Picture *picture = check_self(L, &IMAGE);
    Args args = args_after_self(L, &signature);
    const char *path = push_output_path(L, arg_path(&args, PATH));
    Args options = arg_options(&args, OPTIONS, &display_fields);
    RtDisplay display = arg_display(&options, EXPOSURE);
    double fps = arg_fps(&options, FPS);
    const Observer *observer = api_observer(L);
    if (observer && picture->image) observer->on_save(observer->context, picture->image, &display);
    if (observer) return 0;
    RtError error;
    bool had_pixels = picture->image;
    args_check(&args, scheduler_save(api_scheduler(L), picture, path, &display, fps, &error),
               &error);
    if (!had_pixels) account_for_picture(L, picture);
    return 0;
}

static int save(lua_State *L) { return call_with_ample_stack(L, save_image); }

static int pass(lua_State *L) {
    static const Signature signature = {"pass", 1, {"name"}};
    Picture *picture = check_self(L, &IMAGE);
    Args args = args_after_self(L, &signature);
    RtPass wanted = arg_pass(&args, 0);
    if (!(picture->frame.passes >> wanted & 1))
        raise_error(L, "pass",
                    "this image has no %s pass: ask for it with render{passes = {\"%s\"}}",
                    RT_PASS_NAMES[wanted], RT_PASS_NAMES[wanted]);
    RtImage *image = rt_image_pass(pixels_of(L, picture), wanted);
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    return fill_with_image(&args, handle, rt_image_retain(image), &error);
}

enum { WIDTH, HEIGHT, SKIPPED };

static void push_field(lua_State *L, void *handle, int field) {
    (void)handle;
    const Picture *picture = check_self(L, &IMAGE);
    RtRegion size = rt_frame_region(&picture->frame);
    if (field == SKIPPED) scheduler_note_test(api_scheduler(L), picture);
    if (field == SKIPPED)
        lua_pushboolean(L, picture->skipped);
    else
        lua_pushinteger(L, field == WIDTH ? size.width : size.height);
}

static void release(void *picture) { picture_free(picture); }

static const luaL_Reg METHODS[] = {
    {"get", get},   {"set", set},       {"paste", paste}, {"pass", pass},   {"save", save},
    {"crop", crop}, {"resize", resize}, {"over", over},   {"apply", apply}, {0}};
static const char *const FIELDS[] = {"width", "height", "skipped", NULL};

const Type IMAGE = {.name = "image",
                    .methods = METHODS,
                    .fields = FIELDS,
                    .push_field = push_field,
                    .release = release};

void open_image(lua_State *L) {
    static const luaL_Reg functions[] = {{"load", load}, {0}};
    type_register(L, &IMAGE);
    namespace_new(L, "image", functions, new_image);
    lua_setfield(L, -2, "image");
}
