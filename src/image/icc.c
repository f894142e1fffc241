#include "image/icc.h"
#include "base/memory.h"
#include <errno.h>
#include <lcms2.h>
#include <math.h>
#include <stdlib.h>

/* An RtPixel, of which only red is read. */
#define GREY_PIXEL (TYPE_GRAY_FLT | EXTRA_SH(3))

bool icc_keep(IccProfile *profile, const Bytes *parts, int count, RtError *error) {
    size_t size = 0;
    for (int i = 0; i < count; i++) size += parts[i].size;
    profile->bytes = allocate(size, 1, error);
    for (int i = 0; profile->bytes && i < count; profile->size += parts[i++].size)
        memcpy(profile->bytes + profile->size, parts[i].at, parts[i].size);
    return profile->bytes != NULL;
}

static cmsHPROFILE linear_rec709(cmsContext context) {
    static const cmsCIExyY D65 = {0.3127, 0.329, 1};
    static const cmsCIExyYTRIPLE PRIMARIES = {{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
    cmsToneCurve *line = cmsBuildGamma(context, 1), *curves[] = {line, line, line};
    if (!line) return NULL;
    cmsHPROFILE profile = cmsCreateRGBProfileTHR(context, &D65, &PRIMARIES, curves);
    cmsFreeToneCurve(line);
    return profile;
}

/* Black stays black, as in image editors: some profiles, even of sRGB, add a screen's glare. */
static cmsHTRANSFORM open_transform(cmsContext context, const IccProfile *profile) {
    cmsHPROFILE from = cmsOpenProfileFromMemTHR(context, profile->bytes, (uint32_t)profile->size);
    cmsHPROFILE to = linear_rec709(context);
    cmsHTRANSFORM transform =
        from && to
            ? cmsCreateTransformTHR(context, from, profile->is_grey ? GREY_PIXEL : TYPE_RGBA_FLT,
                                    to, TYPE_RGBA_FLT, INTENT_RELATIVE_COLORIMETRIC,
                                    cmsFLAGS_BLACKPOINTCOMPENSATION)
            : NULL;
    if (from) cmsCloseProfile(from);
    if (to) cmsCloseProfile(to);
    return transform;
}

/* NaN gives 0. */
static float in_gamut(float value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

static RtPixel decoded(cmsHTRANSFORM transform, RtPixel pixel) {
    RtPixel color;
    cmsDoTransform(transform, &pixel, &color, 1);
    return (RtPixel){in_gamut(color.r), in_gamut(color.g), in_gamut(color.b), pixel.a};
}

/* Profiles of sRGB round its primaries, and the smallest draw its curve with a few straight lines.
 * The tolerance admits those, and not a gamma of 2.2. */
static bool is_srgb(cmsHTRANSFORM transform, bool is_grey) {
    enum { LEVELS = 9 };
    for (int i = 0; i < (is_grey ? LEVELS : LEVELS * LEVELS * LEVELS); i++) {
        int levels[] = {i % LEVELS, i / LEVELS % LEVELS, i / LEVELS / LEVELS};
        float in[3], srgb[3];
        for (int c = 0; c < 3; c++) {
            in[c] = (float)levels[is_grey ? 0 : c] / (LEVELS - 1);
            srgb[c] = (float)rt_srgb_to_linear((double)in[c]);
        }
        RtPixel out = decoded(transform, (RtPixel){in[0], in[1], in[2], 1});
        float tolerance = 0.001F + 0.005F * fmaxf(srgb[0], fmaxf(srgb[1], srgb[2]));
        if (fabsf(out.r - srgb[0]) > tolerance || fabsf(out.g - srgb[1]) > tolerance ||
            fabsf(out.b - srgb[2]) > tolerance)
            return false;
    }
    return true;
}

typedef struct {
    RtPixel encoded, linear;
} Known;

/* Little CMS is slow with floats, and a picture has the same colours many times over. */
static RtPixel recalled(cmsHTRANSFORM transform, Known known[UINT16_MAX + 1], RtPixel p) {
    /* The weights are arbitrary: they scatter like colours over the table. */
    Known *slot = &known[(uint16_t)(int)(p.r * 9973451 + p.g * 3141593 + p.b * UINT16_MAX)];
    if (slot->encoded.a == 0 || slot->encoded.r != p.r || slot->encoded.g != p.g ||
        slot->encoded.b != p.b)
        *slot = (Known){{p.r, p.g, p.b, 1}, decoded(transform, p)};
    return (RtPixel){slot->linear.r, slot->linear.g, slot->linear.b, p.a};
}

static RtImage *decode_image(cmsHTRANSFORM transform, const RtImage *image, RtError *error) {
    Known *known = allocate(UINT16_MAX + 1, sizeof *known, error);
    RtImage *colors = known ? image_new_clear(image->width, image->height, error) : NULL;
    for (size_t i = 0; colors && i < image_area(image); i++)
        colors->pixels[i] = recalled(transform, known, image->pixels[i]);
    free(known);
    return colors;
}

bool icc_decode(const IccProfile *profile, const RtImage *image, RtImage **colors, RtError *error) {
    *colors = NULL;
    if (!profile->bytes) return true;
    errno = 0; /* Little CMS has no other way to tell a lack of memory from a bad profile */
    cmsContext context = cmsCreateContext(NULL, NULL);
    cmsHTRANSFORM transform = context ? open_transform(context, profile) : NULL;
    bool ok = transform || errno != ENOMEM || FAIL(error, "out of memory");
    if (transform && !is_srgb(transform, profile->is_grey)) {
        *colors = decode_image(transform, image, error);
        ok = *colors != NULL;
    }
    if (transform) cmsDeleteTransform(transform);
    if (context) cmsDeleteContext(context);
    return ok;
}
