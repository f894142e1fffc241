/* The sky as an equirectangular picture, whose centre lies along -z. */
#pragma once

#include "kernel/flat/sky.h"
#include "kernel/lanes/elementary.h"

/* `v` runs from 0 straight up to 1 straight down. */
INLINE Vecs direction_on_map(Square place, float turn) {
    Vecs tilt = on_circle(splat(1), 0.5F + 0.5F * place.v, splat(0));
    Vecs level = on_circle(tilt.y, fraction(place.u - turn), splat(0));
    return (Vecs){level.y, tilt.x, -level.x};
}

INLINE Floats sine_from_pole(Vecs direction) {
    return square_root(mul_add(direction.x, direction.x, direction.z * direction.z));
}

INLINE Square place_on_map(Vecs direction, float turn) {
    return (Square){fraction(turns_to(-direction.z, direction.x) + (0.5F + turn)),
                    2 * turns_to(direction.y, sine_from_pole(direction))};
}

typedef struct {
    Words column, row;
} SkyCells;

/* Any number, NaN too, gives one of the `count` cells. */
INLINE Words cell_among(Floats place, uint32_t count) {
    return to_words(clamp(place, splat(0), splat((float)(count - 1))));
}

INLINE SkyCells cells_at(const SkyTable *table, Square place) {
    return (SkyCells){cell_among(place.u * (float)table->width, table->width),
                      cell_among(place.v * (float)table->height, table->height)};
}

INLINE Vecs sky_pixels(const FlatSky *sky, SkyCells cells) {
    Places places =
        places_in(sky->pixels, 4 * sizeof(float), cells.row * sky->table.width + cells.column);
    return scale(first_three(gather4(&places, 0)), splat(sky->strength));
}

/* Bilinear, and across the seam too. */
INLINE Vecs blend_sky_pixels(const FlatSky *sky, Square place) {
    uint32_t width = sky->table.width, height = sky->table.height;
    Floats x = place.u * (float)width - 0.5F, y = place.v * (float)height - 0.5F;
    Floats across = fraction(x), down = fraction(y);
    Vecs sum = grey(splat(0));
    for (int corner = 0; corner < 4; corner++) {
        Floats column = round_down(x) + (float)(corner & 1);
        column =
            choose(column < 0, splat((float)width), zero_unless(column < (float)width, column));
        SkyCells cells = {cell_among(column, width),
                          cell_among(round_down(y) + (float)(corner >> 1), height)};
        Floats weight = (corner & 1 ? across : 1 - across) * (corner >> 1 ? down : 1 - down);
        sum = add_scaled(sum, weight, sky_pixels(sky, cells));
    }
    return sum;
}
