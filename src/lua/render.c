#include "base/clock.h"
#include "lua/bindings.h"

enum {
    WORLD,
    VIEWPOINT,
    BACKGROUND,
    WIDTH,
    HEIGHT,
    ASPECT_RATIO,
    SAMPLES,
    SEED,
    MAX_DEPTH,
    ANTIALIAS,
    EXPOSURE,
    GAMMA,
    OUTPUT
};
static const Signature SIGNATURE = {
    "render",
    2,
    {"world", "camera", "background", "width", "height", "aspect_ratio", "samples", "seed",
     "max_depth", "antialias", "exposure", "gamma", "output"},
};

static int count_or(const Args *args, int field, int most, int fallback) {
    return arg_given(args, field) ? (int)arg_integer(args, field, 1, most) : fallback;
}

static RtFrame read_frame(const Args *args) {
    RtFrame frame = rt_frame_default();
    if (arg_given(args, WORLD)) frame.world = arg_shape(args, WORLD);
    if (arg_given(args, VIEWPOINT)) frame.camera = *(RtCamera *)arg_value(args, VIEWPOINT, &CAMERA);
    if (arg_given(args, BACKGROUND)) frame.background = arg_sky(args, BACKGROUND);
    frame.samples = count_or(args, SAMPLES, RT_MAX_SAMPLES, frame.samples);
    frame.max_depth = count_or(args, MAX_DEPTH, RT_MAX_DEPTH, frame.max_depth);
    if (arg_given(args, SEED)) frame.seed = arg_integer(args, SEED, LUA_MININTEGER, LUA_MAXINTEGER);
    if (arg_given(args, ANTIALIAS)) frame.antialias = arg_boolean(args, ANTIALIAS);
    return frame;
}

static Shot read_shot(const Args *args) {
    Shot shot = {.called_at = clock_seconds()};
    shot.frame = read_frame(args);
    shot.width = count_or(args, WIDTH, RT_MAX_IMAGE_SIDE, 0);
    shot.height = count_or(args, HEIGHT, RT_MAX_IMAGE_SIDE, 0);
    if (arg_given(args, ASPECT_RATIO)) shot.aspect_ratio = arg_positive(args, ASPECT_RATIO);
    shot.display = arg_display(args, EXPOSURE);
    shot.is_step = arg_given(args, OUTPUT) && !lua_toboolean(args->L, arg_slot(args, OUTPUT));
    if (arg_given(args, OUTPUT) && !shot.is_step) shot.output = arg_path(args, OUTPUT);
    return shot;
}

static int render(lua_State *L) {
    Args args = args_read(L, &SIGNATURE);
    Shot shot = read_shot(&args);
    RtError error;
    void **handle = handle_new(L, &IMAGE);
    handle_fill(&args, handle, director_render(api_director(L), &shot, &error), &error);
    account_for_image(L, *handle);
    return 1;
}

void open_render(lua_State *L) {
    lua_pushcfunction(L, render);
    lua_setfield(L, -2, "render");
}
