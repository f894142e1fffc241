/* From a string to glyphs in their places: lines, runs, and shaping. */
#pragma once

#include "outline/text/fonts.h"

typedef struct {
    uint32_t font, id;
    Point at; /* in whole units of the font */
} Glyph;

typedef struct {
    List fonts;  /* the chosen one, and then its fallbacks */
    List glyphs; /* line by line, from left to right */
} Layout;

/* Fills in a layout of all zeros, which is freed even if this fails. */
bool lay_out(RtFonts *fonts, const RtText *text, Layout *layout, RtError *error);
void layout_free(RtFonts *fonts, Layout *layout);
