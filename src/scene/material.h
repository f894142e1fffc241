#pragma once

#include "base/digest.h"
#include "base/references.h"
#include "kernel/flat.h"
#include "rtlua/scene.h"

struct RtMaterial {
    References references;
    MaterialKind kind;
    RtVec3 color;
    double amount; /* fuzz, or index of refraction */
    Digest digest;
};

/* What a shape without a material has. */
extern const RtMaterial DEFAULT_MATERIAL;

/* NULL stays NULL. */
RtMaterial *material_retain(RtMaterial *material);
