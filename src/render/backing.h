/* A frame's backdrop, while it is traced.
 *
 * The kernel takes it for light of the radiance that the exposure undoes, so shadows, caustics, fog
 * and glass act on it, and the sampler and the denoiser see the picture as it will look. The film
 * counts how much of it each pixel got, by which it is parted from the light again. */
#pragma once

#include "device/film.h"
#include "kernel/flat/view.h"
#include "scene/backdrop.h"

/* All zeros is none. */
typedef struct {
    RtImage *plate; /* or NULL */
    Digest source;  /* of the backdrop and the size that it was fitted to */
    RtVec3 mean;
    double gain; /* of the frame's exposure */
} Backing;

/* Puts the plate in the view, unless the frame is transparent. That of the last frame is kept if it
 * serves. */
bool backing_attach(Backing *backing, const RtFrame *frame, int threads, FlatView *view,
                    RtError *error);
void backing_free(Backing *backing);

/* What the denoiser made of a film, and the guide whose alpha counts the backdrop without shadows.
 */
typedef struct {
    const RtImage *colors, *guide;
    bool has_fog;
} Denoised;

/* A picture with an exact layer. `denoised` may be NULL. */
RtImage *backing_develop(const Backing *backing, const Film *film, const Denoised *denoised,
                         int threads, RtError *error);
