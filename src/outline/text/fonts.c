#include "outline/text/fonts.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

RtFonts *rt_fonts_new(RtError *error) {
    RtFonts *fonts = allocate(1, sizeof *fonts, error);
    if (fonts && LIBRARY_LOAD("libfontconfig.so.1", FONTCONFIG_FUNCTIONS, &fonts->fc, error) &&
        LIBRARY_LOAD("libfreetype.so.6", FREETYPE_FUNCTIONS, &fonts->ft, error) &&
        LIBRARY_LOAD("libharfbuzz.so.0", HARFBUZZ_FUNCTIONS, &fonts->hb, error) &&
        LIBRARY_LOAD("libfribidi.so.0", FRIBIDI_FUNCTIONS, &fonts->bidi, error) &&
        (fonts->ft.FT_Init_FreeType(&fonts->freetype) == 0 || FAIL(error, "out of memory")))
        return fonts;
    free(fonts);
    return NULL;
}

void rt_fonts_release(RtFonts *fonts) {
    if (!fonts) return;
    if (fonts->installed) fonts->fc.FcConfigDestroy(fonts->installed);
    fonts->ft.FT_Done_FreeType(fonts->freetype);
    free(fonts);
}

static bool open_face(RtFonts *fonts, const char *path, FT_Long index, Font *font, RtError *error) {
    if (access(path, R_OK) != 0) return FAIL(error, "cannot read '%s': %s", path, strerror(errno));
    if (fonts->ft.FT_New_Face(fonts->freetype, path, index, &font->face) != 0)
        return FAIL(error, "cannot read '%s': it is not a font, or it is damaged", path);
    if (!FT_IS_SCALABLE(font->face) || font->face->units_per_EM == 0 ||
        fonts->ft.FT_Set_Char_Size(font->face, EM, EM, 72, 72) != 0)
        return FAIL(error, "the font '%s' has only bitmaps, and no outlines", path);
    font->shaper = fonts->hb.hb_ft_font_create(font->face, NULL);
    return true;
}

void font_close(RtFonts *fonts, Font *font) {
    if (font->shaper) fonts->hb.hb_font_destroy(font->shaper);
    if (font->face) fonts->ft.FT_Done_Face(font->face);
}

/* "bold:italic" is "Bold Italic". */
static bool is_same_name(const char *a, const char *b) {
    for (; b; a++, b++) {
        a += strspn(a, " :-");
        b += strspn(b, " :-");
        if (strncasecmp(a, b, 1) != 0) return false;
        if (!*a) return true;
    }
    return false;
}

/* Through the faces of a collection, and the named instances of each that is variable. FreeType
 * keeps the latter in the upper bits. Returns -1 after the last. */
static FT_Long next_index(FT_Face face, FT_Long index) {
    if (index >> 16 < face->style_flags >> 16) return index + (1 << 16);
    return (index & 0xFFFF) + 1 < face->num_faces ? (index & 0xFFFF) + 1 : -1;
}

bool font_open_file(RtFonts *fonts, const char *path, const char *style, Font *font,
                    RtError *error) {
    char others[256] = "";
    for (FT_Long index = 0; index >= 0;) {
        if (!open_face(fonts, path, index, font, error)) return false;
        const char *own = font->face->style_name;
        if (!style || is_same_name(style, own) || is_same_name(style, font->face->family_name))
            return true;
        size_t used = strlen(others);
        snprintf(others + used, sizeof others - used, "%s%s", used ? ", " : "", own ? own : "");
        index = next_index(font->face, index);
        font_close(fonts, font);
        *font = (Font){0};
    }
    return FAIL(error, "the font '%s' has no style '%s': it has %s", path, style, others);
}

static const char *string_of(RtFonts *fonts, FcPattern *pattern, const char *key, int index) {
    FcChar8 *value = NULL;
    return fonts->fc.FcPatternGetString(pattern, key, index, &value) == FcResultMatch
               ? (char *)value
               : NULL;
}

static bool open_pattern(RtFonts *fonts, FcPattern *pattern, Font *font, RtError *error) {
    int index = 0;
    fonts->fc.FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    FcBool needs_bold = FcFalse;
    fonts->fc.FcPatternGetBool(pattern, FC_EMBOLDEN, 0, &needs_bold);
    font->thickening = needs_bold ? EM / 32 : 0;
    FcMatrix *shear = &(FcMatrix){0};
    fonts->fc.FcPatternGetMatrix(pattern, FC_MATRIX, 0, &shear);
    font->slant = shear->xy;
    const char *path = string_of(fonts, pattern, FC_FILE, 0);
    return open_face(fonts, path ? path : "", index, font, error);
}

/* A name is a family, and then perhaps Fontconfig's properties, as in "DejaVu Sans:bold". */
typedef struct {
    char family[256];
    const char *properties;
} Name;

static Name split_name(const char *text) {
    Name name = {.properties = strchrnul(text, ':')};
    snprintf(name.family, sizeof name.family, "%.*s", (int)strcspn(text, ":"), text);
    if (!*name.family) strcpy(name.family, "sans-serif");
    return name;
}

/* NULL for a style that Fontconfig does not know, which it would itself pass over. */
static FcPattern *parse_properties(RtFonts *fonts, const char *properties) {
    for (const char *at = properties; *at++ == ':'; at = strchrnul(at, ':')) {
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, ":"), at);
        if (*word && !strchr(word, '=') && !fonts->fc.FcNameGetConstant((const FcChar8 *)word))
            return NULL;
    }
    return fonts->fc.FcNameParse((const FcChar8 *)properties);
}

/* Fontconfig always gives its nearest, unless no font is installed. A `character` may be 0. */
static FcPattern *best_match(RtFonts *fonts, const Name *name, uint32_t character, RtError *error) {
    if (!fonts->installed) fonts->installed = fonts->fc.FcInitLoadConfigAndFonts();
    FcPattern *wanted = parse_properties(fonts, name->properties), *found = NULL;
    FcCharSet *characters = fonts->fc.FcCharSetCreate();
    if (fonts->installed && wanted && characters) {
        fonts->fc.FcPatternAddString(wanted, FC_FAMILY, (const FcChar8 *)name->family);
        fonts->fc.FcPatternAddString(wanted, FC_LANG, (const FcChar8 *)"en"); /* not the locale's */
        fonts->fc.FcPatternAddBool(wanted, FC_SCALABLE, FcTrue);
        fonts->fc.FcPatternAddBool(wanted, FC_COLOR, FcFalse);
        if (character && fonts->fc.FcCharSetAddChar(characters, character))
            fonts->fc.FcPatternAddCharSet(wanted, FC_CHARSET, characters);
        fonts->fc.FcConfigSubstitute(fonts->installed, wanted, FcMatchPattern);
        fonts->fc.FcDefaultSubstitute(wanted);
        found = fonts->fc.FcFontMatch(fonts->installed, wanted, &(FcResult){FcResultMatch});
    }
    if (!wanted)
        error_set(error, "'font' has an unknown style, '%s': try \":bold\" or \":italic\"",
                  name->properties);
    else if (!found)
        error_set(error, "no font is installed: install one, such as fonts-dejavu-core, or give "
                         "'font' a file");
    if (characters) fonts->fc.FcCharSetDestroy(characters);
    if (wanted) fonts->fc.FcPatternDestroy(wanted);
    return found;
}

static bool has_name(RtFonts *fonts, FcPattern *pattern, const char *key, const char *name) {
    const char *own = NULL;
    for (int i = 0; (own = string_of(fonts, pattern, key, i)) && strcasecmp(own, name) != 0;) i++;
    return own;
}

static bool is_generic(const char *family) {
    static const char *const NAMES[] = {"sans-serif", "sans",    "serif",   "monospace",
                                        "mono",       "cursive", "fantasy", "system-ui"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (strcasecmp(family, NAMES[i]) == 0) return true;
    return false;
}

/* Such as "DejaVu Sans Bold". */
static FcPattern *find_full_name(RtFonts *fonts, const char *name) {
    const FcFontSet *all = fonts->fc.FcConfigGetFonts(fonts->installed, FcSetSystem);
    for (int i = 0; all && i < all->nfont; i++)
        if (has_name(fonts, all->fonts[i], FC_FULLNAME, name) ||
            has_name(fonts, all->fonts[i], FC_POSTSCRIPT_NAME, name))
            return all->fonts[i];
    return NULL;
}

/* A stand-in would go unnoticed until the frames from two machines differed. */
bool font_open_family(RtFonts *fonts, const char *text, Font *font, RtError *error) {
    Name name = split_name(text);
    FcPattern *nearest = best_match(fonts, &name, 0, error);
    if (!nearest) return false;
    bool is_right = is_generic(name.family) || has_name(fonts, nearest, FC_FAMILY, name.family);
    FcPattern *chosen = is_right ? nearest : find_full_name(fonts, name.family);
    const char *other = string_of(fonts, nearest, FC_FAMILY, 0);
    bool ok = chosen ? open_pattern(fonts, chosen, font, error)
                     : FAIL(error,
                            "the font '%s' is not installed: the nearest is '%s', and "
                            "fc-list shows them all",
                            name.family, other ? other : "");
    fonts->fc.FcPatternDestroy(nearest);
    return ok;
}

bool font_open_fallback(RtFonts *fonts, const char *text, uint32_t character, Font *font,
                        RtError *error) {
    Name name = split_name(text);
    FcPattern *found = best_match(fonts, &name, character, error);
    FcBool is_colored = FcFalse;
    if (found) fonts->fc.FcPatternGetBool(found, FC_COLOR, 0, &is_colored);
    bool ok = found && !is_colored && open_pattern(fonts, found, font, error) &&
              font_has(fonts, font, character);
    if (found) fonts->fc.FcPatternDestroy(found);
    return ok ||
           FAIL(error, "no installed font has an outline for the character U+%04X", character);
}

bool font_has(RtFonts *fonts, const Font *font, uint32_t character) {
    return fonts->hb.hb_font_get_nominal_glyph(font->shaper, character, &(hb_codepoint_t){0});
}

double font_line_height(const Font *font) {
    return font->face->height > 0 ? (double)EM * font->face->height / font->face->units_per_EM
                                  : 1.2 * EM;
}

static Point point_of(const FT_Vector *v) { return (Point){(double)v->x, (double)v->y}; }

static int on_move(const FT_Vector *to, void *path) {
    path_move(path, point_of(to));
    return 0;
}

static int on_line(const FT_Vector *to, void *path) {
    path_line(path, point_of(to));
    return 0;
}

static int on_conic(const FT_Vector *control, const FT_Vector *to, void *path) {
    path_quadratic(path, point_of(control), point_of(to));
    return 0;
}

static int on_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *path) {
    path_cubic(path, point_of(first), point_of(second), point_of(to));
    return 0;
}

static bool draw_outline(RtFonts *fonts, const Font *font, FT_Outline *outline, Path *path) {
    static const FT_Outline_Funcs PEN = {on_move, on_line, on_conic, on_cubic, 0, 0};
    enum { ONE = 1 << 16 };
    fonts->ft.FT_Outline_Embolden(outline, font->thickening);
    fonts->ft.FT_Outline_Transform(outline, &(FT_Matrix){ONE, lround(font->slant * ONE), 0, ONE});
    return fonts->ft.FT_Outline_Decompose(outline, &PEN, path) == 0;
}

void font_draw(RtFonts *fonts, const Font *font, uint32_t glyph, Path *path) {
    if (fonts->ft.FT_Load_Glyph(font->face, glyph, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) == 0 &&
        font->face->glyph->format == FT_GLYPH_FORMAT_OUTLINE &&
        draw_outline(fonts, font, &font->face->glyph->outline, path))
        return;
    error_set(path->error, "the font is damaged at its glyph %u", glyph);
    path->failed = true;
}
