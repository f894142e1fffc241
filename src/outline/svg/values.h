/* The small languages of SVG's attributes. */
#pragma once

#include "outline/path.h"
#include "rtlua/vec3.h"

/* In pixels. A percentage is of `whole`. */
double parse_length(const char *text, double whole, double fallback);

/* From 0 to 1, and 1 if it is not given. */
double parse_opacity(const char *text);

/* Those of a list that come before any that is wrong. */
Affine parse_transform(const char *text);

/* The map from a viewBox to a viewport of that size, by preserveAspectRatio. */
Affine fit_view_box(Rect box, Point size, const char *aspect);
bool parse_view_box(const char *text, Rect *box);

/* The colour is linear. */
bool parse_color(const char *text, RtVec3 *color, double *alpha);
