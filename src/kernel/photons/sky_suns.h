/* The small, bright parts of a sky, which shoot photons as suns do. The sky's table says which they
 * are, so an image and a formula are alike. */
#pragma once

#include "kernel/flat/caustics.h"
#include "kernel/lights/sky_sampling.h"

enum { NO_SKY_SUN = MOST_SKY_SUNS };

/* The number of the first sun that holds each direction, which sample_sky draws with this pdf. */
INLINE Words sky_sun_at(const SkySuns *suns, Vecs direction, Floats pdf) {
    Words number = splat_word(NO_SKY_SUN);
    Mask is_bright = pdf >= suns->least_pdf;
    for (uint32_t i = any(is_bright) ? suns->count : 0; i-- > 0;)
        number =
            choose_words(is_bright & (dot(direction, splat3(suns->toward[i])) > SKY_SUN_COSINE),
                         splat_word(i), number);
    return number;
}

INLINE Mask is_sky_sun(const FlatCaustics *caustics, Vecs direction, Floats pdf) {
    return caustics ? sky_sun_at(&caustics->sky_suns, direction, pdf) != NO_SKY_SUN : (Mask){0};
}

/* Those from `at` on, of a lattice of `count` draws that `seed` shifts. */
INLINE SkySample sky_lattice(const FlatSky *sky, uint32_t at, uint32_t count, Words seed) {
    Words number = lane_numbers() + at;
    Floats u = (to_floats(number) + uniform_of(seed)) / (float)count;
    return sample_sky(sky, (Square){minimum(u, splat(1 - 0x1p-24F)),
                                    uniform_of(number * 0x9E3779B9U + mix(seed))});
}
