/* What a renderer keeps from frame to frame, and what it has of the frame in hand. */
#pragma once

#include "caustics/caustics.h"
#include "compile/world.h"
#include "guiding/guide.h"
#include "post/client.h"
#include "render/aovs.h"
#include "render/backing.h"
#include "render/sky_table.h"

struct RtRenderer {
    Device device;
    Cache cache;
    World world;
    bool has_world;
    Digest world_digest;
    SkyCache sky;
    Backing backing;
    Client denoiser; /* started when it is first needed */

    /* The frame in hand. */
    RtFingerprint fingerprint;
    FlatView view;
    Film film;
    Aovs aovs;
    Caustics caustics;
    Guide guide;
    unsigned passes;
    RtEffect *effects; /* or NULL */
    RtEffectOptions effect_options;
    RtCounts counts;
    double started, time; /* the second is infinite for a frame without a limit */
};
