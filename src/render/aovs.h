/* The films of a frame beside that of its light: the passes, the denoiser's guides, and the
 * background of a transparent picture. Each takes a few rays a pixel of its own, so none changes
 * the light, and none needs a checkpoint. */
#pragma once

#include "device/device.h"

/* There is one for each Pass. That for the light is of the background alone. */
enum { BACKDROP = PASS_LIGHT, AOVS };

typedef struct {
    const Device *device;
    const FlatWorld *world;
    const FlatView *view;
    int width, height, samples; /* the frame's */
    RtRegion region;
    bool has_time_limit, has_noisy_guides;
    Film films[AOVS]; /* all zeros until it is wanted */
} Aovs;

/* Whether the rays of a pixel's guides go different ways by chance. */
bool guides_are_noisy(const RtFrame *frame);

/* For those that the frame will need. What the pointers lead to must last until aovs_close. */
bool aovs_open(Aovs *aovs, const RtFrame *frame, const Device *device, const FlatWorld *world,
               const FlatView *view, RtError *error);

/* Leaves all zeros, which may be closed again. */
void aovs_close(Aovs *aovs);

/* Goes on until clock_seconds() passes `deadline`. True if none has work left. */
bool aovs_trace(Aovs *aovs, double deadline);

/* Finishes one now, whether or not the frame asked for it. */
RtImage *aovs_finish(Aovs *aovs, Pass pass, RtError *error);
