/* What glTF's extensions do to the reflectance of one microfacet: `specular` and `specular_color`
 * dim and tint a dielectric's, and `iridescence` lays a thin film over that and over metal. */
#pragma once

#include "kernel/materials/albedos.h"
#include "kernel/materials/ggx.h"
#include "kernel/materials/material.h"
#include "kernel/materials/thin_film.h"

typedef struct {
    Mask is_tinted;
    Floats plain_head_on; /* Fresnel's reflectance */
    Vecs head_on;         /* that, times `specular_color` */
    const Fields *fields;
    bool has_film; /* in some lane */
} Finish;

/* A film passes on each colour that it does not reflect. A tint, as glTF has it, keeps the same
 * share of every colour from the layers below, so that those do not take on the opposite one. */
typedef struct {
    Vecs reflected, kept;
} Reflectance;

INLINE Finish finish_of(const Fields *fields, Mask chosen, Floats ior) {
    Floats plain = fresnel(splat(1), ior);
    Floats change = largest_magnitude(sub(fields->specular_color, grey(splat(1))));
    return (Finish){.is_tinted = chosen & ((fields->specular < 1) | (change > 0)),
                    .plain_head_on = plain,
                    .head_on = clamp_color(scale(fields->specular_color, plain), splat(1)),
                    .fields = fields,
                    .has_film = any(chosen & (fields->iridescence > 0))};
}

/* Moves the foot of Fresnel's curve, and keeps its shape. That is linear, so `plain` may be an
 * albedo too, out of a `whole` that is less than 1. */
INLINE Reflectance tinted(const Finish *finish, Floats plain, Floats whole) {
    Floats rim = clamp((plain - finish->plain_head_on * whole) / (1 - finish->plain_head_on),
                       splat(0), whole);
    Vecs color =
        scale(add_scaled(grey(rim), whole - rim, finish->head_on), finish->fields->specular);
    color = choose3(finish->is_tinted, color, grey(plain));
    return (Reflectance){color, grey(largest(color))};
}

INLINE Vecs with_film(const Finish *finish, Vecs bare, Vecs filmed) {
    return add_scaled(bare, finish->fields->iridescence, sub(filmed, bare));
}

INLINE Reflectance reflectance_with_film(const Finish *finish, Reflectance bare, Vecs filmed) {
    return (Reflectance){with_film(finish, bare.reflected, filmed),
                         with_film(finish, bare.kept, filmed)};
}

INLINE void open_finish_film(ThinFilm *film, const Finish *finish, Floats cosine) {
    open_film(film, finish->fields->iridescence_thickness,
              maximum(finish->fields->iridescence_ior, splat(1)), cosine);
}

INLINE Vecs film_on_dielectric(const Finish *finish, const ThinFilm *film) {
    Vecs head_on = scale(finish->head_on, finish->fields->specular);
    return film_reflectance(film, &head_on);
}

/* `plain` is Fresnel's. Here and in the next, `film` is read only if the finish has one. */
INLINE Reflectance finished_dielectric(const Finish *finish, const ThinFilm *film, Floats plain) {
    Reflectance bare = tinted(finish, plain, splat(1));
    if (!finish->has_film) return bare;
    return reflectance_with_film(finish, bare, film_on_dielectric(finish, film));
}

INLINE Vecs finished_metal(const Finish *finish, const ThinFilm *film, Vecs color, Floats cosine) {
    Vecs bare = metal_color(color, cosine);
    if (!finish->has_film || !any(finish->fields->metallic > 0)) return bare;
    return with_film(finish, bare, film_reflectance(film, &color));
}

/* From either side. A ray from the denser one has the reflectance of its reverse, if there is one.
 */
APART Reflectance finished_glass(const Finish *finish, Floats cosine, Floats eta) {
    Floats beyond = 1 - (1 - cosine * cosine) / (eta * eta);
    ThinFilm film;
    if (finish->has_film)
        open_finish_film(&film, finish,
                         choose(eta < 1, square_root(maximum(beyond, splat(0))), cosine));
    Reflectance found = finished_dielectric(finish, &film, fresnel(cosine, eta));
    Vecs all = grey(splat(1));
    return (Reflectance){choose3(beyond > 0, found.reflected, all),
                         choose3(beyond > 0, found.kept, all)};
}

/* One of the two microfacets that stand for all those in a view with this `cosine`. */
INLINE Floats facing_cosine(const Facings *facings, size_t which, Floats cosine) {
    return clamp(cosine + facings->turns[which], splat(0), splat(1));
}

INLINE Floats facing_share(const Facings *facings, size_t which) {
    return which ? facings->share : 1 - facings->share;
}

INLINE Floats gloss_albedo(const Facings *facings, Floats cosine, Floats ior) {
    Floats mean = splat(0);
    for (size_t i = 0; i < 2; i++)
        mean += facing_share(facings, i) * fresnel(facing_cosine(facings, i, cosine), ior);
    return facings->mirror * mean;
}

/* What a dielectric's microfacets reflect in all. `facings` give only the change that a film makes,
 * since `albedos` are the more exact. */
INLINE Reflectance finished_albedo(const Finish *finish, const Albedos *albedos,
                                   const Facings *facings, Floats cosine, Floats ior) {
    Reflectance bare = tinted(finish, albedos->gloss, albedos->mirror);
    if (!finish->has_film) return bare;
    Vecs filmed = grey(albedos->gloss);
    for (size_t i = 0; i < 2; i++) {
        Floats facing = facing_cosine(facings, i, cosine);
        ThinFilm film;
        open_finish_film(&film, finish, facing);
        filmed = add_scaled(filmed, albedos->mirror * facing_share(facings, i),
                            sub(film_on_dielectric(finish, &film), grey(fresnel(facing, ior))));
    }
    return reflectance_with_film(finish, bare, clamp_color(filmed, splat(1)));
}
