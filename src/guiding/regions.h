/* The boxes of cells that each learn for themselves. One that many paths visit is cut in two. */
#pragma once

#include "kernel/flat/guide.h"

typedef struct {
    uint8_t facing, low[3], high[3]; /* the last is past its end */
    uint32_t parent;                 /* the region that it was part of in the last lesson */
    float share;                     /* of that one's visits */
} RegionBox;

typedef struct {
    RegionBox boxes[MOST_REGIONS];
    uint32_t count;
} RegionBoxes;

/* One for each facing. */
void regions_start(RegionBoxes *regions, FlatGuide *guide);

/* Cuts them until none has had more than `most` of the visits, which it then clears. */
void regions_refine(RegionBoxes *regions, FlatGuide *guide, _Atomic uint32_t *visits, double most);
