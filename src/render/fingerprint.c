/* What tells whether a frame or checkpoint on disk is of this scene, camera and settings. Files
 * hold these digests, so a setting that is new counts only where it is not at its default.
 *
 * A frame's revisions flip the low bits of its scene's digest. So one that has none keeps the
 * fingerprint that the first release gave it, and the bits in which two differ name the cause. */
#include "render/fingerprint.h"
#include "post/effects/effect.h"
#include "render/revisions.h"
#include "scene/backdrop.h"
#include "scene/camera.h"
#include "scene/shape.h"
#include "scene/sky.h"

/* Where a frame without a limit differs from one with this, it has a revision. */
enum { FIRST_DEFAULT_DEPTH = 50 };

static Digest digest_vec3(Digest earlier, RtVec3 v) {
    return DIGEST_NUMBERS(earlier, v.x, v.y, v.z);
}

static Digest camera_digest(Digest earlier, const RtCamera *camera) {
    Digest digest = DIGEST_NUMBERS(earlier, camera->view, camera->span, camera->defocus_angle,
                                   camera->focus_dist);
    digest = digest_vec3(digest_vec3(digest_vec3(digest, camera->lookfrom), camera->lookat),
                         camera->vup);
    const RtBounds *subject = &camera->subject;
    if (subject->radius > 0)
        digest = digest_vec3(digest_vec3(DIGEST_NUMBERS(digest, subject->radius), subject->low),
                             subject->high);
    const RtSilhouette *outline = &camera->outline;
    for (int i = 0; outline->is_measured && i <= RT_OUTLINE_STEPS; i++)
        digest =
            DIGEST_NUMBERS(digest, outline->margin, outline->reach[0][i], outline->reach[1][i]);
    if (camera_has_k(camera))
        return DIGEST_NUMBERS(digest, camera->k.fx, camera->k.fy, camera->k.cx, camera->k.cy);
    if (camera->shift[0] != 0 || camera->shift[1] != 0 || camera->pixel_aspect != 0)
        digest = DIGEST_NUMBERS(digest, camera->shift[0], camera->shift[1], camera->pixel_aspect);
    return digest;
}

static Digest cameras_digest(const RtFrame *frame) {
    Digest digest = camera_digest(0, &frame->camera);
    return frame->camera_moves ? camera_digest(digest, &frame->moved) : digest;
}

static Digest digest_region(Digest earlier, const RtFrame *frame) {
    RtRegion part = rt_frame_region(frame);
    if (part.width == frame->width && part.height == frame->height) return earlier;
    return DIGEST_NUMBERS(digest_text(earlier, "region"), part.x, part.y, part.width, part.height);
}

RtFingerprint fingerprint_of_tile(RtFingerprint whole, int tile, int tiles) {
    if (tiles > 1)
        whole.settings = DIGEST_NUMBERS(digest_text(whole.settings, "tile"), tile, tiles);
    return whole;
}

RtFingerprint rt_frame_fingerprint(const RtFrame *frame) {
    Digest settings =
        DIGEST_NUMBERS((Digest)frame->seed, frame->width, frame->height, frame->samples,
                       frame->max_depth ? frame->max_depth : FIRST_DEFAULT_DEPTH, frame->antialias);
    if (frame->noise > 0)
        settings =
            DIGEST_NUMBERS(settings, frame->noise, frame->display.exposure, frame->display.gamma);
    if (frame->time > 0) settings = DIGEST_NUMBERS(settings, frame->time);
    if (frame->transparent) settings = digest_text(settings, "transparent");
    if (frame->clamp > 0) settings = DIGEST_NUMBERS(digest_text(settings, "clamp"), frame->clamp);
    if (frame->denoise) settings = digest_text(settings, "denoise");
    if (frame->backdrop) settings = digest_pair(settings, frame->backdrop->digest);
    if (has_backdrop(frame) && frame->display.exposure != 0)
        settings = DIGEST_NUMBERS(settings, frame->display.exposure);
    settings = digest_effect(settings, frame->effects, frame->number);
    if (frame->effects && frame->coarseness != 0)
        settings = DIGEST_NUMBERS(settings, frame->coarseness);
    RtFingerprint whole = {digest_sky(shape_digest(frame->world), frame->background) ^
                               revisions_of(frame),
                           cameras_digest(frame), digest_region(settings, frame)};
    return fingerprint_of_tile(whole, frame->tile, frame->tiles);
}

const char *rt_fingerprint_change(const RtFingerprint *old, const RtFingerprint *now) {
    if (old->settings != now->settings) return "the settings have changed";
    uint64_t flipped = old->scene ^ now->scene;
    if (flipped > UINT32_MAX) return "the scene has changed";
    if (old->camera != now->camera) return "the camera has changed";
    return flipped ? revisions_explain((uint32_t)flipped) : NULL;
}
