/* Dispersion. Each path has a place in the spectrum, from 0 at red to 1 at violet, which gives the
 * index of the glass that it meets. It stays white until it first goes through such glass, and then
 * takes the colour of that place. A reflection gives it only a share of that, its saturation. */
#pragma once

#include "kernel/lanes/vectors.h"

/* The spectrum is laid out in eighteenths, so that each part is as bright as any other. */
INLINE Floats ramp(Floats place, float from, float to) {
    return clamp((18 * place - from) * (1 / (to - from)), splat(0), splat(1));
}

/* Red, yellow, green, cyan, blue and violet. The mean is white. */
INLINE Vecs spectral_color(Floats place) {
    Floats green = 3 * ramp(place, 4, 7), blue = 3 * ramp(place, 10, 13),
           violet = ramp(place, 15, 18);
    return (Vecs){3 - green + violet, green - blue, blue - violet};
}

/* The factor on a path's light when its saturation grows. */
INLINE Vecs saturating_tint(Floats place, Floats from, Floats to) {
    Vecs color = spectral_color(place), before = add_scaled(grey(1 - from), from, color),
         after = add_scaled(grey(1 - to), to, color);
    return choose3(to > from, (Vecs){after.x / before.x, after.y / before.y, after.z / before.z},
                   grey(splat(1)));
}

/* In nanometres, where sRGB has those hues. */
INLINE Floats wavelength_at(Floats place) {
    return 660 - 60 * ramp(place, 0, 4) - 125 * ramp(place, 4, 13) - 65 * ramp(place, 13, 18);
}

/* Cauchy's formula, as glTF's KHR_materials_dispersion fits it: `ior` is that of the d line, and
 * `dispersion` is 20 over the Abbe number. */
INLINE Floats dispersed_ior(Floats ior, Floats dispersion, Floats place) {
    Floats wavelength = wavelength_at(place);
    Floats change = dispersion * (1.0F / 20) * (523655 / (wavelength * wavelength) - 1.5168F);
    return maximum(mul_add(ior - 1, change, ior), splat(0.01F));
}
