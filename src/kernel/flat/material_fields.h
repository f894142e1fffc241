/* The principled material's fields, other than its colour. All that handles a field is made from
 * this table: its default and its check, the Lua binding, the digest, the flat form, and the lookup
 * of its map.
 *
 * A row has the name of a member of RtPrincipled, the same in capitals, a type, the default, and
 * the least and the greatest value. The first rows are in the order of the arguments in Lua. */
#pragma once

#include "kernel/flat/texture.h"
#include <stddef.h>

#define MOST_IOR 4.0F

#define PRINCIPLED_FIELDS(X)                                                                       \
    X(metallic, METALLIC, AMOUNT, 0, 0, 1)                                                         \
    X(roughness, ROUGHNESS, AMOUNT, 0.5, 0, 1)                                                     \
    X(ior, IOR, AMOUNT, 1.5, 1, MOST_IOR)                                                          \
    X(transmission, TRANSMISSION, AMOUNT, 0, 0, 1)                                                 \
    X(coat, COAT, AMOUNT, 0, 0, 1)                                                                 \
    X(emit, EMIT, COLOR, 0, 0, MOST_RADIANCE)                                                      \
    X(alpha, ALPHA, AMOUNT, 1, 0, 1)                                                               \
    X(normal, NORMAL, MAP, 0, 0, 0)                                                                \
    X(bump, BUMP, MAP, 0, 0, 0)                                                                    \
    X(coat_roughness, COAT_ROUGHNESS, AMOUNT, 0.03, 0, 1)                                          \
    X(thin, THIN, FLAG, 0, 0, 1)                                                                   \
    X(translucency, TRANSLUCENCY, AMOUNT, 0, 0, 1)                                                 \
    X(dispersion, DISPERSION, AMOUNT, 0, 0, 20)                                                    \
    X(subsurface, SUBSURFACE, COLOR, 0, 0, MOST_RADIANCE)                                          \
    X(specular, SPECULAR, AMOUNT, 1, 0, 1)                                                         \
    X(specular_color, SPECULAR_COLOR, COLOR, 1, 0, MOST_RADIANCE)                                  \
    X(sheen, SHEEN, COLOR, 0, 0, 1)                                                                \
    X(sheen_roughness, SHEEN_ROUGHNESS, AMOUNT, 0.3, 0, 1)                                         \
    X(anisotropy, ANISOTROPY, AMOUNT, 0, 0, 1)                                                     \
    X(anisotropy_angle, ANISOTROPY_ANGLE, AMOUNT, 0, -1e6F, 1e6F)                                  \
    X(iridescence, IRIDESCENCE, AMOUNT, 0, 0, 1)                                                   \
    X(iridescence_thickness, IRIDESCENCE_THICKNESS, AMOUNT, 400, 0, 1e6F)                          \
    X(iridescence_ior, IRIDESCENCE_IOR, AMOUNT, 1.3, 1, MOST_IOR)                                  \
    X(coat_normal, COAT_NORMAL, MAP, 0, 0, 0)

/* Every material has the first two. Its amount is a fuzz, an index of refraction or an anisotropy.
 */
#define ENUMERATE_FIELD(name, NAME, ...) FIELD_##NAME,
typedef enum {
    FIELD_COLOR,
    FIELD_AMOUNT,
    PRINCIPLED_FIELDS(ENUMERATE_FIELD) FIELD_COUNT
} MaterialField;
#define FIRST_PRINCIPLED_FIELD ((MaterialField)(FIELD_AMOUNT + 1))

/* Few materials change the fields from this one on, so the kernel gathers those only for a hit that
 * has TRAIT_EXTENDED. */
#define FIRST_EXTENDED_FIELD FIELD_DISPERSION

_Static_assert(FIELD_COUNT < 32, "a set of fields has a bit for each");

/* The member that holds a value of each type, in a struct of `Number`s and `Color`s. A flag is 1 or
 * 0, and a map has no value. */
#define AMOUNT_MEMBER(Number, Color, name) Number name;
#define FLAG_MEMBER(Number, Color, name) Number name;
#define COLOR_MEMBER(Number, Color, name) Color name;
#define MAP_MEMBER(Number, Color, name)

typedef float FlatColor[3];

#define FLAT_MEMBER(name, NAME, TYPE, ...) TYPE##_MEMBER(float, FlatColor, name)
typedef struct {
    PRINCIPLED_FIELDS(FLAT_MEMBER)
} FieldValues;

/* Where a field's value lies among the floats of FieldValues, and what it may be. */
typedef struct {
    uint32_t first, count;
    float least, most;
} FieldLayout;

#define AMOUNT_PLACE(name) offsetof(FieldValues, name) / sizeof(float), 1
#define FLAG_PLACE(name) AMOUNT_PLACE(name)
#define COLOR_PLACE(name) offsetof(FieldValues, name) / sizeof(float), 3
#define MAP_PLACE(name) 0, 0
#define LAY_OUT_FIELD(name, NAME, TYPE, fallback, least, most)                                     \
    [FIELD_##NAME] = {TYPE##_PLACE(name), least, most},
static const FieldLayout FIELD_LAYOUTS[FIELD_COUNT] = {PRINCIPLED_FIELDS(LAY_OUT_FIELD)};
