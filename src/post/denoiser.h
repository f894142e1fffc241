/* Takes the noise out of a film's image. */
#pragma once

#include "post/client.h"

/* Images of one size. The guides tell the filter which detail is not noise. */
typedef struct {
    const RtImage *light;           /* premultiplied */
    const RtImage *albedo, *normal; /* the albedo's alpha is the share that things cover */
    bool is_transparent;
    bool has_shadows; /* on a catcher, which add to the light's alpha and cover nothing */
    bool has_glass;   /* which covers more than the light's alpha says */
    bool has_noisy_guides;
} Noisy;

/* A new image, which is premultiplied too. */
RtImage *denoise(Client *client, Noisy noisy, RtWatcher watcher, RtError *error);
