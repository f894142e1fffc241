#include "base/clock.h"
#include "lua/ample_stack.h"
#include "lua/bindings.h"
#include "lua/effect.h"
#include "lua/files.h"

enum {
    WORLD,
    VIEWPOINT,
    BACKGROUND,
    WIDTH,
    HEIGHT,
    ASPECT_RATIO,
    REGION,
    SAMPLES,
    NOISE,
    TIME,
    SEED,
    MAX_DEPTH,
    CAUSTICS,
    GUIDING,
    CLAMP,
    ANTIALIAS,
    TRANSPARENT,
    PASSES,
    DENOISE,
    BACKDROP,
    EFFECTS,
    EXPOSURE,
    GAMMA,
    TONEMAP,
    BITS,
    QUALITY,
    OUTPUT,
    FPS
};
const Signature RENDER_SIGNATURE = {
    "render",
    2,
    {"world",    "camera",    "background",  "width",  "height",    "aspect_ratio", "region",
     "samples",  "noise",     "time",        "seed",   "max_depth", "caustics",     "guiding",
     "clamp",    "antialias", "transparent", "passes", "denoise",   "backdrop",     "effects",
     "exposure", "gamma",     "tonemap",     "bits",   "quality",   "output",       "fps"},
};

static int count_or(const Args *args, int field, int most, int fallback) {
    return arg_given(args, field) ? (int)arg_integer(args, field, 1, most) : fallback;
}

/* `false` turns it off, as nil does. */
static bool is_on(const Args *args, int field) {
    return lua_toboolean(args->L, arg_slot(args, field));
}

static double limit_or_none(const Args *args, int field) {
    return is_on(args, field) ? arg_positive(args, field) : 0;
}

static RtRegion arg_region(const Args *args, int field) {
    static const Signature fields = {"render: region", 4, {"x", "y", "width", "height"}};
    if (!lua_toboolean(args->L, arg_slot(args, field))) return (RtRegion){0};
    if (!lua_istable(args->L, arg_slot(args, field)))
        arg_mismatch(args, field, "a table {x, y, width, height}");
    Args region = args_from_table(args->L, &fields, arg_slot(args, field));
    int numbers[4];
    for (int i = 0; i < 4; i++) numbers[i] = (int)arg_integer(&region, i, 1, RT_MAX_IMAGE_SIDE);
    return (RtRegion){numbers[0] - 1, numbers[1] - 1, numbers[2], numbers[3]};
}

static RtFrame read_frame(const Args *args) {
    RtFrame frame = rt_frame_default();
    if (arg_given(args, WORLD)) frame.world = arg_shape(args, WORLD);
    if (arg_given(args, VIEWPOINT)) read_camera(args, VIEWPOINT, &frame);
    if (arg_given(args, BACKGROUND)) frame.background = arg_sky(args, BACKGROUND);
    frame.region = arg_region(args, REGION);
    frame.samples = count_or(args, SAMPLES, RT_MAX_SAMPLES, 0);
    frame.noise = limit_or_none(args, NOISE);
    frame.time = limit_or_none(args, TIME);
    frame.max_depth = count_or(args, MAX_DEPTH, RT_MAX_DEPTH, frame.max_depth);
    if (arg_given(args, SEED)) frame.seed = arg_integer(args, SEED, LUA_MININTEGER, LUA_MAXINTEGER);
    frame.caustics = arg_boolean_or(args, CAUSTICS, frame.caustics);
    frame.guiding = arg_boolean_or(args, GUIDING, frame.guiding);
    frame.clamp = limit_or_none(args, CLAMP);
    frame.antialias = arg_boolean_or(args, ANTIALIAS, frame.antialias);
    frame.transparent = arg_boolean_or(args, TRANSPARENT, false);
    frame.denoise = arg_boolean_or(args, DENOISE, false);
    frame.passes = arg_passes(args, PASSES);
    if (is_on(args, BACKDROP)) frame.backdrop = arg_backdrop(args, BACKDROP);
    if (is_on(args, EFFECTS)) frame.effects = arg_effects(args, EFFECTS);
    return frame;
}

/* The names stay alive on the stack. */
static void read_output_list(const Args *args, RenderRequest *request) {
    lua_State *L = args->L;
    int list = arg_slot(args, OUTPUT), count = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) count++;
    if (count < 1 || count > MAX_OUTPUTS)
        raise_error(L, "render", "'output' must list from 1 to %d files, not %d", MAX_OUTPUTS,
                    count);
    for (int i = 0; i < count; i++) {
        static const Signature entry = {"render", 1, {"output"}};
        lua_rawgeti(L, list, i + 1);
        const char *path = arg_path(&(Args){L, &entry, lua_gettop(L)}, 0);
        request->outputs[request->output_count++] = push_output_path(L, path);
    }
}

static void read_outputs(const Args *args, RenderRequest *request) {
    int slot = arg_slot(args, OUTPUT);
    if (!arg_given(args, OUTPUT)) return;
    if (lua_istable(args->L, slot))
        read_output_list(args, request);
    else if (lua_toboolean(args->L, slot))
        request->outputs[request->output_count++] =
            push_output_path(args->L, arg_path(args, OUTPUT));
    else
        request->is_step = true;
}

static RenderRequest read_request(const Args *args) {
    RenderRequest request = {.called_at = clock_seconds()};
    request.frame = read_frame(args);
    request.width = count_or(args, WIDTH, RT_MAX_IMAGE_SIDE, 0);
    request.height = count_or(args, HEIGHT, RT_MAX_IMAGE_SIDE, 0);
    if (arg_given(args, ASPECT_RATIO)) request.aspect_ratio = arg_positive(args, ASPECT_RATIO);
    request.display = arg_display(args, EXPOSURE);
    request.fps = arg_fps(args, FPS);
    read_outputs(args, &request);
    return request;
}

static int render_frame(lua_State *L) {
    Args args = args_with_options(L, &RENDER_SIGNATURE);
    RenderRequest request = read_request(&args);
    RtError error;
    RtFrame frame;
    if (request.frame.camera.k.fx > 0 &&
        request_frame(&frame, &request, scheduler_options(api_scheduler(L)), &error))
        note_rescaled_camera(&args, VIEWPOINT, &frame);
    void **handle = handle_new(L, &IMAGE);
    handle_fill(&args, handle, scheduler_render(api_scheduler(L), &request, &error), &error);
    account_for_picture(L, *handle);
    return 1;
}

static int render(lua_State *L) { return call_with_ample_stack(L, render_frame); }

void open_render(lua_State *L) {
    lua_pushcfunction(L, render);
    lua_setfield(L, -2, "render");
}
