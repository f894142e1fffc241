/* What a shape holds, anywhere inside it: a bit for each. The bits of materials count even where an
 * outer material replaces them, and where a map decides, they say what may be so. */
#pragma once

enum {
    HAS_PLANE = 1 << 0,
    HAS_LAMP = 1 << 1,
    HAS_VOLUME = 1 << 2,
    HAS_STRAY_FACES = 1 << 3,    /* that are not known to close up with all their fronts outside */
    HAS_MODEL = 1 << 4,          /* from a file */
    HAS_FLAT_FACES = 1 << 5,     /* or any shape but a sphere, which may have some */
    HAS_VERTEX_NORMALS = 1 << 6, /* that are not those of the faces */
    HAS_VERTEX_COLORS = 1 << 7,

    HAS_CATCHER = 1 << 8,
    HAS_CUTOUT = 1 << 9,
    HAS_GLASS = 1 << 10, /* that is solid */
    HAS_THIN_GLASS = 1 << 11,
    HAS_BLURRED_MIRROR = 1 << 12, /* that the denoiser's guides look through */
    HAS_CUTOUT_IMAGE = 1 << 13,   /* whose colours are weighted by its alpha */
    HAS_CUTOUT_LIGHT = 1 << 14,
    HAS_TINTED_EMIT = 1 << 15, /* a principled light that vertex colours would tint */
    HAS_CASTER = 1 << 16,      /* glass or a mirror; the caustics of mere gloss are faint */

    HAS_SDF = 1 << 17,
    HAS_HIDDEN = 1 << 18,
    HAS_REVISED_MODEL = 1 << 19, /* that an earlier rtlua read into other shapes or materials */

    HAS_CSG = 1 << 25,
    HAS_MIX = 1 << 26,
    HAS_REFLECTING_CATCHER = 1 << 27,
    HAS_ROUGH_GLASS = 1 << 28,  /* that is solid, and has a haze */
    HAS_COATED_BUMPS = 1 << 29, /* a coat over a normal or bump map */
};
