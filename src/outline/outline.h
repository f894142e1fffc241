/* An outline is regions, placed so that none overlaps another. A letter that comes again is the
 * same region in another place. */
#pragma once

#include "base/references.h"
#include "outline/geos.h"
#include "rtlua/outline.h"

typedef struct {
    bool has_color;
    RtVec3 color;
} Fill;

typedef struct {
    size_t region;
    Point offset;
    Fill fill;
} Placement;

struct RtOutline {
    References references;
    List regions, placements;
};

/* These fail through the Geos. An outline ends in outline_finish, which closes that too, and
 * returns NULL after any failure. */
RtOutline *outline_new(Geos *geos);
size_t outline_add_region(Geos *geos, RtOutline *outline, Area *area);
void outline_place(Geos *geos, RtOutline *outline, Placement placement);
RtOutline *outline_finish(Geos *geos, RtOutline *outline);

typedef struct {
    Area *area;
    Fill fill;
} Layer;

void layers_add(Geos *geos, List *layers, Area *area, Fill fill);

/* Removes those from `first` on, and returns their union. */
Area *layers_take_from(Geos *geos, List *layers, size_t first);

/* Later layers cover earlier ones, and those of one fill are joined. This frees the list, and
 * finishes the outline. */
RtOutline *outline_of_layers(Geos *geos, List *layers);

/* The same without its colours, and so without the edges between them. */
RtOutline *outline_plain(const RtOutline *outline, RtError *error);

Rect outline_bounds(const RtOutline *outline);
