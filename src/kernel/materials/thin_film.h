/* Iridescence: the waves that the two faces of a thin film reflect interfere. After Belcour and
 * Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence". */
#pragma once

#include "kernel/lanes/elementary.h"

/* The round trips through the film whose waves count. Later ones add only their mean. */
enum { FILM_TRIPS = 3 };

/* Of a reflected wave, for each polarisation. */
typedef struct {
    Floats s, p;
} Amplitudes;

/* A film, as one direction meets it. */
typedef struct {
    Floats ior, cosine;       /* inside it */
    Floats squared_sine;      /* outside */
    Amplitudes top;           /* off its upper face */
    Vecs fringes[FILM_TRIPS]; /* the cosine of each trip's phase, averaged over each channel */
} ThinFilm;

INLINE Amplitudes amplitudes_at(Floats near_ior, Floats near, Floats far_ior, Floats far) {
    return (Amplitudes){(near_ior * near - far_ior * far) / (near_ior * near + far_ior * far),
                        (far_ior * near - near_ior * far) / (far_ior * near + near_ior * far)};
}

/* The eye's curves X, Y and Z are nearly four Gaussians over the wave number, so the mean of a
 * cosine has a closed form. `path` is the length of one trip, in nanometres. */
INLINE void find_fringes(Floats path, Vecs fringes[FILM_TRIPS]) {
    static const struct {
        float waves, fading; /* for each nanometre, and for its square */
        float color[3];      /* in linear sRGB; the four add up to white */
    } BANDS[] = {{1.6810e-3F, 1.7085e-7F, {2.2759F, -0.8653F, 0.0518F}},
                 {2.2399e-3F, 1.7877e-7F, {0.4137F, -0.1573F, 0.0094F}},
                 {1.7953e-3F, 3.6733e-7F, {-1.2755F, 1.9787F, -0.2243F}},
                 {2.2084e-3F, 2.6104e-7F, {-0.4141F, 0.0439F, 1.1631F}}};
    for (size_t trip = 0; trip < FILM_TRIPS; trip++) fringes[trip] = grey(splat(0));
    for (size_t i = 0; i < sizeof BANDS / sizeof *BANDS; i++) {
        Floats cosine = turned_by(path * BANDS[i].waves).x, squared = cosine * cosine;
        Floats left = exponential(maximum(-BANDS[i].fading * path * path, splat(-7))),
               fourth = (left * left) * (left * left);
        const Floats means[FILM_TRIPS] = {cosine * left, (2 * squared - 1) * fourth,
                                          (4 * squared - 3) * cosine * fourth * fourth * left};
        for (size_t trip = 0; trip < FILM_TRIPS; trip++)
            fringes[trip] = add_scaled(fringes[trip], means[trip], splat3(BANDS[i].color));
    }
}

/* `thickness` is in nanometres, and `cosine` is that of the direction outside. */
APART void open_film(ThinFilm *film, Floats thickness, Floats ior, Floats cosine) {
    cosine = clamp(cosine, splat(1e-2F), splat(1));
    film->ior = ior;
    film->squared_sine = 1 - cosine * cosine;
    film->cosine = square_root(1 - film->squared_sine / (ior * ior));
    film->top = amplitudes_at(splat(1), cosine, ior, film->cosine);
    find_fringes(2 * ior * thickness * film->cosine, film->fringes);
}

/* Airy's sum, for one polarisation and channel. */
INLINE Floats film_transmittance(const ThinFilm *film, size_t channel, Floats top, Floats bottom) {
    Floats echo = -top * bottom, waves = splat(0);
    for (size_t trip = FILM_TRIPS; trip-- > 0;)
        waves = echo * (component(film->fringes[trip], channel) + waves);
    return (1 - top * top) * (1 - bottom * bottom) / (1 - echo * echo) * (1 + 2 * waves);
}

/* Over a base that would reflect `head_on` by itself. As in glTF, a metal counts as a dielectric of
 * a high index. */
APART Vecs film_reflectance(const ThinFilm *film, const Vecs *head_on) {
    Floats found[3];
    for (size_t i = 0; i < 3; i++) {
        Floats root = square_root(minimum(component(*head_on, i), splat(0.9999F)));
        Floats ior = (1 + root) / (1 - root);
        Amplitudes bottom = amplitudes_at(film->ior, film->cosine, ior,
                                          square_root(1 - film->squared_sine / (ior * ior)));
        found[i] = 1 - 0.5F * (film_transmittance(film, i, film->top.s, bottom.s) +
                               film_transmittance(film, i, film->top.p, bottom.p));
    }
    return clamp_color((Vecs){found[0], found[1], found[2]}, splat(1));
}
