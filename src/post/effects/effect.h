/* Effects as the user described them. */
#pragma once

#include "base/digest.h"
#include "post/effects/overlay.h"
#include "rtlua/finish.h"

/* Digests hold these numbers. */
typedef enum {
    EFFECT_BLOOM,
    EFFECT_BLUR,
    EFFECT_VIGNETTE,
    EFFECT_GRAIN,
    EFFECT_OVERLAY,
    EFFECT_FORMULA
} EffectKind;

typedef struct {
    EffectKind kind;
    double amount;
    Overlay overlay;
    RtFormula *formula;
    Digest source; /* of the overlay or the formula; or the grain's seed */
} EffectStep;

struct RtEffect {
    References references;
    size_t count;
    EffectStep steps[];
};

/* Of the effect on the frame with this number. NULL, or one without steps, leaves `earlier`. */
Digest digest_effect(Digest earlier, const RtEffect *effect, int number);
