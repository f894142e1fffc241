#include "frames/picture.h"
#include "base/digest.h"
#include "base/memory.h"
#include <stdlib.h>

Picture *picture_of_image(RtImage *image, RtError *error) {
    Picture *picture = allocate(1, sizeof *picture, error);
    if (!picture) return NULL;
    picture->image = rt_image_retain(image);
    picture->frame.width = rt_image_width(image);
    picture->frame.height = rt_image_height(image);
    for (RtPass pass = 0; pass < RT_PASSES; pass++)
        if (rt_image_pass(image, pass)) picture->frame.passes |= 1U << pass;
    return picture;
}

Picture *picture_rendered(RtImage *image, const RtFrame *frame, RtFingerprint origin,
                          RtError *error) {
    Picture *picture = picture_of_image(image, error);
    if (!picture) return NULL;
    picture->frame.transparent = frame->transparent;
    picture->is_as_rendered = true;
    picture->origin = origin;
    return picture;
}

Picture *picture_skipped(const RtFrame *frame, RtError *error) {
    Picture *picture = allocate(1, sizeof *picture, error);
    if (!picture) return NULL;
    *picture = (Picture){.frame = *frame, .skipped = true, .is_as_rendered = true};
    rt_shape_retain(frame->world);
    rt_sky_retain(frame->background);
    rt_backdrop_retain(frame->backdrop);
    rt_effect_retain(frame->effects);
    return picture;
}

static size_t area_of(const RtImage *image) {
    return (size_t)rt_image_width(image) * (size_t)rt_image_height(image);
}

RtFingerprint picture_fingerprint(const Picture *picture) {
    if (picture->is_as_rendered)
        return picture->skipped ? rt_frame_fingerprint(&picture->frame) : picture->origin;
    RtImage *image = picture->image;
    return (RtFingerprint){
        .scene = digest_bytes(0, rt_image_pixels(image), area_of(image) * sizeof(RtPixel)),
        .settings = DIGEST_NUMBERS(0, rt_image_width(image), rt_image_height(image))};
}

bool picture_has_alpha(const Picture *picture) {
    if (picture->is_as_rendered) return picture->frame.transparent;
    const RtPixel *pixels = rt_image_pixels(picture->image);
    for (size_t i = 0, area = area_of(picture->image); i < area; i++)
        if (pixels[i].a < 1) return true;
    return false;
}

void picture_free(Picture *picture) {
    if (!picture) return;
    rt_image_release(picture->image);
    rt_shape_release(picture->frame.world);
    rt_sky_release(picture->frame.background);
    rt_backdrop_release(picture->frame.backdrop);
    rt_effect_release(picture->frame.effects);
    free(picture);
}
