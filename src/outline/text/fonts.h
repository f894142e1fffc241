/* Fonts: Fontconfig finds them, FreeType reads their glyphs, and HarfBuzz shapes with them. */
#pragma once

#include "base/library.h"
#include "outline/path.h"
#include "rtlua/outline.h"
#include <fontconfig/fontconfig.h>
#include <fribidi.h>
#include <hb-ft.h>
#include FT_OUTLINE_H

/* clang-format off */
#define FONTCONFIG_FUNCTIONS(F) \
    F(FcInitLoadConfigAndFonts) F(FcConfigDestroy) F(FcConfigGetFonts) F(FcConfigSubstitute) \
    F(FcDefaultSubstitute) F(FcFontMatch) F(FcNameParse) F(FcPatternDestroy) F(FcPatternAddString) \
    F(FcPatternAddBool) F(FcPatternAddCharSet) F(FcPatternGetString) F(FcPatternGetInteger) \
    F(FcPatternGetBool) F(FcCharSetCreate) F(FcCharSetAddChar) F(FcCharSetDestroy) \
    F(FcNameGetConstant) F(FcPatternGetMatrix)
#define FREETYPE_FUNCTIONS(F) \
    F(FT_Init_FreeType) F(FT_Done_FreeType) F(FT_New_Face) F(FT_Done_Face) F(FT_Set_Char_Size) \
    F(FT_Load_Glyph) F(FT_Outline_Decompose) F(FT_Outline_Embolden) F(FT_Outline_Transform)
#define HARFBUZZ_FUNCTIONS(F) \
    F(hb_ft_font_create) F(hb_font_destroy) F(hb_font_get_nominal_glyph) F(hb_buffer_create) \
    F(hb_buffer_destroy) F(hb_buffer_add_utf32) F(hb_buffer_set_direction) F(hb_buffer_set_script) \
    F(hb_buffer_allocation_successful) F(hb_buffer_get_glyph_infos) F(hb_buffer_get_glyph_positions) \
    F(hb_shape) F(hb_unicode_funcs_get_default) F(hb_unicode_script) F(hb_unicode_general_category)
#define FRIBIDI_FUNCTIONS(F) \
    F(fribidi_get_bidi_types) F(fribidi_get_bracket_types) F(fribidi_get_par_embedding_levels_ex)

struct RtFonts {
    struct { FONTCONFIG_FUNCTIONS(LIBRARY_MEMBER) } fc;
    struct { FREETYPE_FUNCTIONS(LIBRARY_MEMBER) } ft;
    struct { HARFBUZZ_FUNCTIONS(LIBRARY_MEMBER) } hb;
    struct { FRIBIDI_FUNCTIONS(LIBRARY_MEMBER) } bidi;
    FT_Library freetype;
    FcConfig *installed; /* NULL until a font is looked for */
};
/* clang-format on */

/* Glyphs and their positions are in whole units, of which an em has this many. */
enum { EM = 2048 * 64 };

typedef struct {
    FT_Face face;
    hb_font_t *shaper;
    FT_Pos thickening; /* these two stand in for a bold or an italic that a family lacks */
    double slant;
} Font;

/* Each fills in a font of all zeros, which is closed even if this fails. */
bool font_open_file(RtFonts *fonts, const char *path, const char *style, Font *font,
                    RtError *error);
bool font_open_family(RtFonts *fonts, const char *name, Font *font, RtError *error);

/* The installed font that is most like the family, among those that have the character. */
bool font_open_fallback(RtFonts *fonts, const char *name, uint32_t character, Font *font,
                        RtError *error);

void font_close(RtFonts *fonts, Font *font);

bool font_has(RtFonts *fonts, const Font *font, uint32_t character);
double font_line_height(const Font *font);
void font_draw(RtFonts *fonts, const Font *font, uint32_t glyph, Path *path);
