/* What a rendered picture can carry beside its colours. */
#pragma once

#include "rtlua/image.h"
#include "rtlua/linkage.h"

RT_BEGIN_API

/* Depth and id are taken at a pixel's centre, and fill r, g and b. The others are averaged. */
typedef enum {
    RT_PASS_DEPTH,  /* along the camera's axis, and infinite where nothing is */
    RT_PASS_NORMAL, /* in the world's space, on the camera's side of the surface */
    RT_PASS_ALBEDO,
    RT_PASS_ID, /* the shape's tag, or 0 */
    RT_PASSES
} RtPass;

/* "depth" and so on, by RtPass. The list ends with NULL. */
extern const char *const RT_PASS_NAMES[RT_PASSES + 1];

/* NULL if the picture has none. An OpenEXR file of the picture has its passes as layers. */
RtImage *rt_image_pass(const RtImage *picture, RtPass pass);

/* A transparent render over its background, as the formats without alpha show it; or any other
 * image itself. The caller releases it. */
RtImage *rt_image_flatten(const RtImage *picture, RtError *error);

/* Whether the ids fit the 16 bits of a PNG. */
bool rt_ids_fit_png(const RtImage *picture);

/* Writes one pass's numbers as they are, with a note inside the file. `path` ends in .exr, or for
 * ids that fit, in .png. */
bool rt_pass_save(const RtImage *picture, RtPass pass, const char *path, const char *note,
                  RtError *error);
bool rt_pass_read_note(const char *path, char note[RT_MAX_NOTE], RtError *error);

RT_END_API
