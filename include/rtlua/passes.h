/* What a rendered picture can carry beside its colours. */
#pragma once

#include "rtlua/image.h"
#include "rtlua/linkage.h"
#include <stddef.h>

RT_BEGIN_API

typedef enum {
    RT_PASS_DEPTH,  /* along the camera's axis */
    RT_PASS_NORMAL, /* in the world's space, on the camera's side of the surface */
    RT_PASS_ALBEDO,
    RT_PASS_ID,   /* the shape's tag, or 0 */
    RT_PASS_FLOW, /* the pixels right and down that a point moves while the shutter is open */
    RT_PASSES
} RtPass;

/* "depth" and so on, by RtPass. The list ends with NULL. */
extern const char *const RT_PASS_NAMES[RT_PASSES + 1];

/* Ids are whole numbers from 0 up, in one channel. */
typedef enum { RT_VALUES_AMOUNTS, RT_VALUES_VECTORS, RT_VALUES_IDS } RtPassValues;

typedef struct {
    const char *title; /* for a button */
    /* A letter for each of r, g and b that is used: "XYZ" makes the OpenEXR channels NAME.X, NAME.Y
     * and NAME.Z. A pass of one channel has its value in all three. */
    const char *channels;
    RtPassValues values;
    /* With one ray, where a mean over an edge would be of neither side. Others are averaged. */
    bool is_taken_at_center;
    float background; /* the value where nothing is */
    /* Turns a picture's values into linear colours to look at. NULL if they are colours. */
    void (*show)(RtPixel *pixels, size_t count);
} RtPassInfo;

extern const RtPassInfo RT_PASS_INFO[RT_PASSES];

/* NULL if the picture has none. An OpenEXR file of the picture has its passes as layers. */
RtImage *rt_image_pass(const RtImage *picture, RtPass pass);

/* A transparent render over its background, as the formats without alpha show it; or any other
 * image itself. The caller releases it. */
RtImage *rt_image_flatten(const RtImage *picture, RtError *error);

/* Whether the pass holds ids, and they fit the 16 bits of a PNG. */
bool rt_pass_fits_png(const RtImage *picture, RtPass pass);
bool rt_ids_fit_png(const RtImage *picture); /* the same, for RT_PASS_ID */

/* Writes one pass's numbers as they are, with a note inside the file. `path` ends in .exr, or for
 * ids that fit, in .png. */
bool rt_pass_save(const RtImage *picture, RtPass pass, const char *path, const char *note,
                  RtError *error);
/* The same on the display's threads. Nothing else of it applies. */
bool rt_pass_save_with(const RtImage *picture, RtPass pass, const char *path,
                       const RtDisplay *display, const char *note, RtError *error);
bool rt_pass_read_note(const char *path, char note[RT_MAX_NOTE], RtError *error);

RT_END_API
