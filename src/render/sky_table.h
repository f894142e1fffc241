/* Finding the bright parts of a sky, so that the kernel can sample them. */
#pragma once

#include "base/digest.h"
#include "device/device.h"

/* The table of the last sky that needed one. It starts as zeros. */
typedef struct {
    SkyTable table;
    Digest source;
    CatcherSky catcher_sky; /* of the frame in hand */
} SkyCache;

/* Gives the view's sky its table, if sampling it is worth the rays. A sky that differs from the
 * last only by its turn, strength or backdrop is not tabulated again. */
bool sky_table_attach(SkyCache *cache, const Device *device, const FlatWorld *world,
                      const RtSky *sky, FlatView *view, RtError *error);

/* For a view that has its table, if it is to have one. */
void catcher_sky_attach(SkyCache *cache, const Device *device, FlatView *view);

void sky_table_free(SkyCache *cache);
