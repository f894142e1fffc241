/* Which of a frame's pixels a film holds: those of its region, or one tile of that. A tile is every
 * Nth strip of rows, so all tiles see the same things and cost about the same. Its film has those
 * strips one below the other. A pixel is y << 16 | x. */
#pragma once

#include "device/pixel_order.h"
#include "rtlua/render.h"

typedef struct {
    RtRegion region;
    int tile, tiles; /* 0 and 1 for the whole region */
    int strip;       /* in rows */
} Window;

/* Strips are thinner where a tile would have few. Not under `noise`, where a pixel is judged by
 * its neighbours in the strip. */
static inline Window window_of(const RtFrame *frame) {
    enum { ENOUGH_STRIPS = 32 };
    Window window = {rt_frame_region(frame), frame->tile, frame->tiles ? frame->tiles : 1,
                     STRIP_HEIGHT};
    while (frame->noise == 0 && window.strip > 1 &&
           window.region.height / window.strip / window.tiles < ENOUGH_STRIPS)
        window.strip /= 2;
    return window;
}

/* It is 0 for a tile that comes after the last strip. */
static inline int window_rows(const Window *window) {
    int period = window->strip * window->tiles, height = window->region.height,
        rest = height % period - window->tile * window->strip;
    if (rest > window->strip) rest = window->strip;
    return height / period * window->strip + (rest > 0 ? rest : 0);
}

/* For a row of the film. */
static inline int window_row_in_region(const Window *window, int row) {
    if (window->tiles == 1) return row;
    return (row / window->strip * window->tiles + window->tile) * window->strip +
           row % window->strip;
}

static inline uint32_t window_to_frame(const Window *window, uint32_t pixel) {
    int y = window->region.y + window_row_in_region(window, (int)(pixel >> 16));
    return (uint32_t)y << 16 | ((pixel & 0xFFFF) + (uint32_t)window->region.x);
}

static inline uint32_t window_to_film(const Window *window, uint32_t pixel) {
    int y = (int)(pixel >> 16) - window->region.y;
    if (window->tiles > 1)
        y = y / window->strip / window->tiles * window->strip + y % window->strip;
    return (uint32_t)y << 16 | ((pixel & 0xFFFF) - (uint32_t)window->region.x);
}
