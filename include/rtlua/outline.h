/* Flat regions in x and y, from polygons, SVG and fonts, and the shapes that they are extruded to.
 * All are immutable. Their libraries are loaded by the first call that needs them. */
#pragma once

#include "rtlua/scene.h"

RT_BEGIN_API

/* Of one polygon, path or SVG file, with curves flattened. */
#define RT_MAX_OUTLINE_POINTS 2000000
#define RT_MAX_TEXT_BYTES 1000000
#define RT_MAX_MERGED_LETTERS 256 /* see rt_outline_extrude */

typedef struct RtOutline RtOutline;

/* `points` are x and y in turn. What crosses itself is filled by the non-zero rule. */
RtOutline *rt_outline_polygon(const double *points, size_t count, RtError *error);

/* Both are centred on the origin. */
RtOutline *rt_outline_circle(double radius, RtError *error);
RtOutline *rt_outline_rectangle(double width, double height, RtError *error);

/* SVG's path data, with y negated. */
RtOutline *rt_outline_path(const char *data, RtError *error);

/* An SVG file's fills and strokes with their colours, in pixels, with y negated. `warning`, which
 * may be NULL, names what was left out, or is empty. */
RtOutline *rt_outline_svg(const char *path, RtError *warning, RtError *error);

/* The list of installed fonts, which is slow to make. One thread may use it at a time. */
typedef struct RtFonts RtFonts;

RtFonts *rt_fonts_new(RtError *error);
void rt_fonts_release(RtFonts *fonts);

typedef enum { RT_ALIGN_LEFT, RT_ALIGN_CENTER, RT_ALIGN_RIGHT } RtAlign;

typedef struct {
    const char *string;    /* UTF-8, with \n between lines */
    double size;           /* of the em */
    const char *font_file; /* or NULL for `family` */
    const char *family;    /* as "DejaVu Serif" or "serif:bold"; NULL is "sans-serif" */
    RtAlign align;         /* which part of each line is at x = 0 */
    const char *style;     /* which of the file's faces, as "Bold Italic"; NULL is its first */
} RtText;

/* The first baseline is y = 0. A character that the font lacks comes from an installed one, and is
 * an error if none has it. */
RtOutline *rt_outline_text(RtFonts *fonts, const RtText *text, RtError *error);

/* The results have the colours of `a`, but in a union `b` lies on top. */
RtOutline *rt_outline_difference(const RtOutline *a, const RtOutline *b, RtError *error);
RtOutline *rt_outline_intersection(const RtOutline *a, const RtOutline *b, RtError *error);
RtOutline *rt_outline_union(const RtOutline *a, const RtOutline *b, RtError *error);

/* Grown by `distance`, with round corners, or shrunk if that is negative. */
RtOutline *rt_outline_offset(const RtOutline *outline, double distance, RtError *error);

/* About the origin. Rotation is counter-clockwise. */
RtOutline *rt_outline_translate(const RtOutline *outline, double x, double y, RtError *error);
RtOutline *rt_outline_rotate(const RtOutline *outline, double degrees, RtError *error);
RtOutline *rt_outline_scale(const RtOutline *outline, double x, double y, RtError *error);

/* False if it is empty. z is 0. */
bool rt_outline_bounds(const RtOutline *outline, RtVec3 *low, RtVec3 *high);

/* Closed meshes from z = 0 to `depth`. `bevel` is the radius to which the edges are rounded, or
 * less where there is no room. Without a material, fills are lambertians of their colours.
 *
 * On the faces, uv spans the outline's bounds. On the walls, u goes once around and v from back to
 * front. Past RT_MAX_MERGED_LETTERS, letters are instances, and each has textures of its own. */
RtShape *rt_outline_extrude(const RtOutline *outline, double depth, double bevel,
                            RtMaterial *material, RtError *error);

RtOutline *rt_outline_retain(RtOutline *outline);
void rt_outline_release(RtOutline *outline);

RT_END_API
