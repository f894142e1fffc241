#include "frames/picture.h"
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

Picture *picture_skipped(const RtFrame *frame, RtError *error) {
    Picture *picture = allocate(1, sizeof *picture, error);
    if (!picture) return NULL;
    *picture = (Picture){.frame = *frame, .skipped = true};
    rt_shape_retain(frame->world);
    rt_sky_retain(frame->background);
    rt_backdrop_retain(frame->backdrop);
    rt_effect_retain(frame->effects);
    return picture;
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
