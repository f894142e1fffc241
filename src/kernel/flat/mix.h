/* A mix of materials as the kernel reads it: the leaves of a tree of mixes, side by side. */
#pragma once

#include "kernel/flat/material.h"

enum { MAX_MIX_PARTS = 64 };

/* In the `mapped` of a mix, beside those of all its parts. */
enum { MIX_MAP = 1 << FIELD_COUNT };

/* The parts from `middle` up to `end` get this amount of what those from `first` on have. */
typedef struct {
    const FlatTexture *map; /* or NULL */
    float amount;
    uint32_t first, middle, end;
} MixSplit;

typedef struct {
    MaterialKind kind;
    FlatMaterial material;
    FlatFields fields; /* those of `material`, if it has any */
} MixPart;

typedef struct FlatMix {
    uint32_t count;
    bool is_hollow;                     /* a path may get out other than through solid glass */
    MixSplit splits[MAX_MIX_PARTS - 1]; /* one fewer than the parts, and the outer ones first */
    MixPart parts[];
} FlatMix;
