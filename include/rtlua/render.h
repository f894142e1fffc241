/* Tracing a frame. The caller drives the work in slices of time, and between two slices nothing
 * runs, so it can show progress, look at the picture, or just stop:
 *
 *     rt_renderer_start(renderer, &frame, &error);
 *     while (!rt_renderer_run(renderer, 0.1)) show(rt_renderer_progress(renderer));
 *     RtImage *picture = rt_renderer_picture(renderer, &error);
 *     rt_image_save(picture, "out.png", &display, &error);
 *
 * The pixels depend on the frame and the instruction set, not on the slices or the threads. */
#pragma once

#include "rtlua/camera.h"
#include "rtlua/finish.h"
#include "rtlua/linkage.h"
#include "rtlua/passes.h"
#include "rtlua/sky.h"
#include <stdint.h>

RT_BEGIN_API

#define RT_MAX_SAMPLES 1000000000
#define RT_LEAST_NOISE 1e-4
#define RT_MAX_DEPTH 10000
#define RT_MAX_TILES 32768

/* In pixels, with (0, 0) at the top left. */
typedef struct {
    int x, y, width, height;
} RtRegion;

typedef struct {
    RtShape *world;    /* NULL is empty */
    RtSky *background; /* NULL is the gradient from RT_SKY_BOTTOM to RT_SKY_TOP */
    RtCamera camera;
    int width, height;
    int samples;   /* paths per pixel; with `noise` or `time`, an upper limit */
    int max_depth; /* the most rays in a path, the camera's included; or 0 for no limit */
    int64_t seed;
    unsigned passes;  /* 1 << pass, for each RtPass that the picture is to carry */
    int number;       /* in its film, from which grain follows */
    bool antialias;   /* false: through pixel centres only */
    bool transparent; /* the background lights the world, and has an alpha of 0 where it is seen */
    bool denoise;     /* rt_renderer_denoise will follow: the start fails if it could not work */
    bool caustics;    /* light by way of glass and mirrors is found from the light's side too */
    bool guiding;     /* it may learn where its light comes from */
    bool camera_moves;

    /* 0 turns either off. A pixel stops at this standard error of the value, from 0 to 1, that
     * `display` gives it. The frame stops so many seconds after its start, but not before each
     * pixel has a sample. */
    double noise, time;
    RtDisplay display;

    double clamp; /* the most that a path may add after its first rough bounce; or 0 for no limit */

    RtCamera moved; /* with `camera_moves`, the camera as the shutter closes */

    RtBackdrop *backdrop; /* seen behind the world and through clear glass, or NULL */
    RtEffect *effects;    /* for the picture, after denoising; or NULL */
    double coarseness;    /* the pixels of its effects to one of its own; 0 means 1 */

    /* The picture is this part of the frame; or all zeros for the whole. Its pixels are those that
     * the whole has there, but for what `noise`, `time` and denoising do to them. */
    RtRegion region;

    /* Only one share of the picture's rows is traced, for rt_renderer_join. `tile` counts from 0,
     * and 0 `tiles` is the whole. */
    int tile, tiles;
} RtFrame;

/* 800x450 pixels, 100 samples, and no limit on depth. */
RtFrame rt_frame_default(void);
bool rt_frame_check(const RtFrame *frame, RtError *error);

/* What its picture shows: the frame's region, or all of it. */
RtRegion rt_frame_region(const RtFrame *frame);

/* Without its passes, denoising and effects. Checkpoints and tiles serve whatever those are. */
RtFrame rt_frame_light(const RtFrame *frame);

/* Hashes of all that decides a frame's pixels, so not of `passes`. They are the same on every
 * machine, and in every later version that draws the frame alike. */
typedef struct {
    uint64_t scene, camera, settings;
} RtFingerprint;

RtFingerprint rt_frame_fingerprint(const RtFrame *frame);

/* Says what differs, as in "the camera has changed". NULL if nothing does. */
const char *rt_fingerprint_change(const RtFingerprint *old, const RtFingerprint *now);

typedef struct {
    uint64_t paths, rays;
    double pilot_seconds; /* of rt_renderer_start, in which it traced rays to plan the caustics */
    double pass_seconds;  /* of rt_renderer_run, for passes, the denoiser's guides and a backdrop */
} RtCounts;

/* One thread at a time may use a renderer. */
typedef struct RtRenderer RtRenderer;

/* `threads` of 0 means the cores that this process may use. */
RtRenderer *rt_renderer_new(int threads, RtError *error);
void rt_renderer_free(RtRenderer *renderer);

/* Drops any earlier frame, and makes `frame` ready to trace. A world that equals the last one is
 * not built again. The calls below need a frame. */
bool rt_renderer_start(RtRenderer *renderer, const RtFrame *frame, RtError *error);

/* Traces for about `seconds`, which may be INFINITY. True once the frame is finished. */
bool rt_renderer_run(RtRenderer *renderer, double seconds);

/* From 0 to 1. */
double rt_renderer_progress(const RtRenderer *renderer);
/* The samples per pixel so far, on average. */
double rt_renderer_samples(const RtRenderer *renderer);

/* Since the start. The rays of passes and the work read from a checkpoint do not count. */
RtCounts rt_renderer_counts(const RtRenderer *renderer);

/* The mean of each pixel's samples so far. For a frame that is not transparent, that is the
 * picture without its effects, but a backdrop is light in it, and not exact. Retain it to keep it
 * past the next start. */
RtImage *rt_renderer_image(const RtRenderer *renderer);

/* The picture so far, with the frame's effects and passes. The caller releases it, and further
 * tracing may go on to change it. */
RtImage *rt_renderer_picture(RtRenderer *renderer, RtError *error);

/* `keep_going` is called now and then during a long call, and false cancels. It may be NULL. */
typedef struct {
    bool (*keep_going)(void *context);
    void *context;
} RtWatcher;

/* A denoised copy of the picture so far. It takes seconds, and needs Open Image Denoise, which runs
 * in a child process. */
RtImage *rt_renderer_denoise(RtRenderer *renderer, RtWatcher watcher, RtError *error);

/* A whole pass, which is traced now unless it has been. Retain it to keep it past the next start.
 */
RtImage *rt_renderer_pass(RtRenderer *renderer, RtPass pass, RtError *error);

/* For a finished frame that is black all over: the cause, if it is known. Otherwise NULL. */
const char *rt_renderer_why_black(const RtRenderer *renderer);

/* Writes a checkpoint: the work done so far on the frame. */
bool rt_renderer_save(const RtRenderer *renderer, const char *path, RtError *error);

/* Goes on from a checkpoint, right after the start. One that is damaged, or of another frame, is
 * refused, and the frame is then as it was. */
bool rt_renderer_restore(RtRenderer *renderer, const char *path, RtError *error);

/* Takes in the checkpoint of a finished tile, after the start of the same frame without tiles. The
 * caller joins every tile, since rt_renderer_run then traces only the passes. One that is damaged,
 * unfinished or of another frame is refused, and the frame is then as it was. */
bool rt_renderer_join(RtRenderer *renderer, int tile, int tiles, const char *path, RtError *error);

/* The instruction set that renderers use: the best that the CPU has, or the one that RTLUA_ISA
 * names in the environment. NULL if that one is unknown or cannot run here. */
const char *rt_instruction_set(RtError *error);

RT_END_API
