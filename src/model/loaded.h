/* The shape that rt_model and its kin return: a wrapper that knows the parts of what it holds. */
#pragma once

#include "model/file.h"
#include "scene/shape.h"

typedef struct {
    size_t number;        /* in the file */
    RtShape *shape;       /* posed, and in the variant's look */
    RtMaterial *material; /* that a script has put in the place of that, or NULL */
    bool moves;
} LoadedPart;

typedef struct {
    Model model;
    ModelFile *file;
    RtPose pose;
    size_t count;
    LoadedPart parts[];
} Loaded;

/* The model that a shape is, under any transforms and the like. NULL, with an error, if it is none.
 */
const Loaded *loaded_in(const RtShape *shape, RtError *error);

/* Puts around `inner` what `outer` has around its model, but for materials. Takes over `inner`,
 * which may be NULL. */
RtShape *wrapped_like(const RtShape *outer, RtShape *inner, RtError *error);
