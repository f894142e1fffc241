/* Where on a mesh an image makes a principled material glow. A model's emissive map is mostly
 * black, and only the faces that shine are worth sampling. */
#pragma once

#include "kernel/flat/geometry.h"
#include "scene/material.h"

/* The material's map of emission if that is an image, or else NULL. */
const RtTexture *emission_image(const FlatMaterial *material);

/* Roughly the image's mean over the face, from at most `side` by `side` places. */
double emission_of_face(const RtTexture *image, const Vertex *vertices, const Face *face, int side);
