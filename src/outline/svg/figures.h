/* The paths of SVG's basic shapes. */
#pragma once

#include "outline/path.h"
#include "outline/svg/document.h"

/* False if the element is none of them. Percentages are of the `viewport`. */
bool draw_figure(Document *document, const Element *element, Point viewport, Path *path);

/* Two attributes, the first of which is across and the second down. */
Point lengths_of(const Element *element, const char *x, const char *y, Point viewport,
                 Point fallback);

/* The length of which other percentages are. */
static inline double mean_side(Point viewport) { return point_length(viewport) / M_SQRT2; }
