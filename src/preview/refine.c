/* Traces the frame in view: at a few pixels first, then at more, and then at all of them for as
 * many samples as the script asks. */
#include "base/clock.h"
#include "preview/carry.h"
#include "preview/run.h"
#include <poll.h>
#include <unistd.h>

enum { FIRST_PIXELS = 12000, COARSE_SAMPLES = 2, PASS_SAMPLES = 8, FIRST_DENOISING = 4 };

/* How long the renderer runs between two looks at the controls. */
#define SLICE_SECONDS 0.015

typedef struct {
    RtRenderer *renderer;
    RtFrame frame;
    Status status;
    RtError error;
} Tracing;

static bool wait_for_controls(int milliseconds) {
    return poll(&(struct pollfd){CONTROLS_FD, POLLIN, 0}, 1, milliseconds) > 0;
}

static bool is_still_wanted(void *unused) {
    (void)unused;
    return !wait_for_controls(0);
}

/* Takes over the picture. The renderer would not know that its pixels are coarse. */
static RtImage *with_effects(Tracing *tracing, RtImage *picture) {
    const RtFrame *frame = &tracing->frame;
    if (!picture || !frame->effects || tracing->status.pass != THE_PICTURE) return picture;
    double own = frame->coarseness > 0 ? frame->coarseness : 1;
    RtEffectOptions options = {.number = frame->number,
                               .coarseness = own * frame->width / rt_image_width(picture),
                               .threads = frame->display.threads};
    RtImage *finished = rt_image_apply(picture, frame->effects, options, &tracing->error);
    rt_image_release(picture);
    return finished;
}

static bool send_picture(Tracing *tracing, RtImage *picture) {
    picture = with_effects(tracing, picture);
    if (!picture) return false;
    tracing->status.columns = rt_image_width(picture);
    tracing->status.rows = rt_image_height(picture);
    message_send(&(Message){MESSAGE_PICTURE, .status = tracing->status}, picture);
    tracing->status.has_focused = false;
    rt_image_release(picture);
    return true;
}

static RtImage *picture_so_far(Tracing *tracing) {
    if (tracing->status.pass == THE_PICTURE)
        return rt_renderer_picture(tracing->renderer, &tracing->error);
    RtImage *pass =
        rt_renderer_pass(tracing->renderer, (RtPass)tracing->status.pass, &tracing->error);
    return pass ? rt_image_retain(pass) : NULL;
}

/* With one pixel for each `coarseness` of the frame's, on both sides. */
static bool start(Tracing *tracing, int coarseness, int samples) {
    RtFrame frame = tracing->frame;
    frame.width = (int)fmax(1, round((double)frame.width / coarseness));
    frame.height = (int)fmax(1, round((double)frame.height / coarseness));
    frame.samples = samples < frame.samples ? samples : frame.samples;
    frame.effects = NULL;
    return rt_renderer_start(tracing->renderer, &frame, &tracing->error);
}

static bool focus(Tracing *tracing, int x, int y) {
    RtFrame *frame = &tracing->frame;
    RtImage *depths = start(tracing, 1, 1)
                          ? rt_renderer_pass(tracing->renderer, RT_PASS_DEPTH, &tracing->error)
                          : NULL;
    if (!depths) return false;
    if (x >= frame->width || y >= frame->height) return true;
    double depth = (double)rt_image_pixels(depths)[(size_t)y * (size_t)frame->width + (size_t)x].r;
    if (!(depth > 0 && depth < HUGE_VAL)) return true;
    tracing->status.camera.focus_dist = depth;
    carry_camera(frame, &tracing->status.camera);
    tracing->status.is_moved = tracing->status.has_focused = true;
    return true;
}

/* The first stage is always finished, or a long drag would show nothing. */
static bool trace_coarsely(Tracing *tracing) {
    int first =
        (int)ceil(sqrt((double)tracing->frame.width * tracing->frame.height / FIRST_PIXELS));
    for (int coarseness = first; coarseness > 1; coarseness /= 3) {
        if (!start(tracing, coarseness, COARSE_SAMPLES)) return false;
        do {
            if (coarseness < first && !is_still_wanted(NULL)) return true;
        } while (tracing->status.pass == THE_PICTURE &&
                 !rt_renderer_run(tracing->renderer, SLICE_SECONDS));
        if (!send_picture(tracing, picture_so_far(tracing))) return false;
    }
    return true;
}

/* Without the denoiser, the picture goes on as it is, with the reason as a remark. */
static void send_denoised(Tracing *tracing, bool *can_denoise) {
    RtError why_not;
    RtImage *clean =
        rt_renderer_denoise(tracing->renderer, (RtWatcher){is_still_wanted, NULL}, &why_not);
    if (!clean && !is_still_wanted(NULL)) return;
    tracing->status.is_denoised = *can_denoise = clean != NULL;
    if (!clean) tracing->status.remark = why_not;
    send_picture(tracing, clean ? clean : picture_so_far(tracing));
}

/* Pictures come ever more rarely, as they differ ever less. */
static bool trace_finely(Tracing *tracing) {
    Status *status = &tracing->status;
    bool denoises = status->wants_denoising;
    double started = clock_seconds(), next_picture = 0, next_denoising = FIRST_DENOISING;
    while (!status->is_done && is_still_wanted(NULL)) {
        status->is_done = rt_renderer_run(tracing->renderer, SLICE_SECONDS);
        status->samples = rt_renderer_samples(tracing->renderer);
        const char *why_black = status->is_done ? rt_renderer_why_black(tracing->renderer) : NULL;
        if (why_black) error_set(&status->remark, "the picture is black, because %s", why_black);
        if (denoises && (status->is_done || status->samples >= next_denoising)) {
            next_denoising = 4 * status->samples;
            send_denoised(tracing, &denoises);
        } else if (status->is_done || (!status->is_denoised && status->samples >= 1 &&
                                       clock_seconds() >= next_picture)) {
            if (!send_picture(tracing, picture_so_far(tracing))) return false;
            next_picture = clock_seconds() + fmin(0.1 + (clock_seconds() - started) / 4, 1);
        }
    }
    return true;
}

static bool trace_view(Tracing *tracing, const Controls *controls) {
    if (controls->wants_focus && !focus(tracing, controls->focus_x, controls->focus_y))
        return false;
    if (!trace_coarsely(tracing)) return false;
    if (!is_still_wanted(NULL)) return true;
    if (controls->pass == THE_PICTURE)
        return start(tracing, 1, RT_MAX_SAMPLES) && trace_finely(tracing);
    tracing->status.is_done = true;
    return start(tracing, 1, PASS_SAMPLES) && send_picture(tracing, picture_so_far(tracing));
}

static void take_controls(Tracing *tracing, const RtFrame *script, int number,
                          const Controls *controls) {
    uint64_t script_camera = rt_frame_fingerprint(script).camera;
    bool is_moved = controls->is_moved && controls->script_camera == script_camera;
    RtFrame *frame = &tracing->frame;
    *frame = *script;
    frame->camera = rt_camera_placed(&script->camera, script->width, script->height);
    if (frame->camera_moves)
        frame->moved = rt_camera_placed(&script->moved, script->width, script->height);
    if (is_moved) carry_camera(frame, &controls->camera);
    frame->passes = 0;
    frame->region = (RtRegion){0};
    frame->denoise = false;
    if (frame->time == 0) frame->time = 1e9; /* for the short first rounds that any time brings */
    tracing->status = (Status){
        number,
        controls->pass,
        frame->width,
        frame->height,
        .wants_denoising = controls->denoise == AS_IN_SCRIPT ? script->denoise : controls->denoise,
        .is_moved = is_moved,
        .script_camera = script_camera,
        .camera = frame->camera,
        .display = frame->display};
}

void refine(const RtFrame *frame, int number, int threads, Controls controls) {
    Tracing tracing = {0};
    tracing.renderer = rt_renderer_new(threads, &tracing.error);
    for (;; wait_for_controls(-1)) {
        ssize_t size = 0;
        /* Of several that wait, the last counts. */
        while ((size = read(CONTROLS_FD, &controls, sizeof controls)) > 0) continue;
        if (size == 0) abandon_run();
        take_controls(&tracing, frame, number, &controls);
        if (!tracing.renderer || !trace_view(&tracing, &controls))
            problem_send(MESSAGE_UNTRACEABLE, &tracing.error);
    }
}
