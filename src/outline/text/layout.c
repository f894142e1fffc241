#include "outline/text/layout.h"
#include "base/utf8.h"
#include <stdlib.h>
#include <string.h>

enum { TAB_STOP = 2 * EM };

/* Characters of one font, script and direction. */
typedef struct {
    int start, length, level;
    uint32_t font;
    hb_script_t script;
} Run;

typedef struct {
    RtFonts *fonts;
    const char *family;
    Layout *layout;
    RtError *error;
    const uint32_t *line;
    int length;
    List runs;
    Point pen;
} Setter;

/* Every line ends in \n. */
static bool decode_lines(const char *string, size_t size, uint32_t *codes, RtError *error) {
    const char *at = string + (strncmp(string, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    for (size_t length = 0; *at; at += length, codes++) {
        length = utf8_decode(at, size - (size_t)(at - string), codes);
        if (!length)
            return FAIL(error, "the string is not UTF-8 at byte %td: save its file as UTF-8",
                        at - string + 1);
        if (at[0] == '\r' && at[1] == '\n') length++;
        if (*codes == '\r' || *codes == 0x2028 || *codes == 0x2029) *codes = '\n';
    }
    *codes = '\n';
    return true;
}

static Font *font_at(const Setter *setter, size_t index) {
    return (Font *)setter->layout->fonts.items + index;
}

static Font *add_font(const Setter *setter) {
    Font *font = list_extend(&setter->layout->fonts, 1, sizeof *font, setter->error);
    if (font) *font = (Font){0};
    return font;
}

/* HarfBuzz makes up or hides these where a font lacks them. */
static bool needs_no_glyph(uint32_t code, hb_unicode_general_category_t category) {
    bool is_selector = (code >= 0xFE00 && code <= 0xFE0F) || (code >= 0xE0100 && code <= 0xE01EF);
    return is_selector || code == '\t' || category == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR;
}

/* `font` is that of the character before, in which a mark stays if it can. */
static bool choose_font(Setter *setter, uint32_t code, uint32_t *font) {
    RtFonts *fonts = setter->fonts;
    hb_unicode_general_category_t category =
        fonts->hb.hb_unicode_general_category(fonts->hb.hb_unicode_funcs_get_default(), code);
    bool is_mark = category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
                   category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK;
    if (needs_no_glyph(code, category) ||
        (is_mark && font_has(fonts, font_at(setter, *font), code)))
        return true;
    for (*font = 0; *font < setter->layout->fonts.count; ++*font)
        if (font_has(fonts, font_at(setter, *font), code)) return true;
    Font *fallback = add_font(setter);
    return fallback && font_open_fallback(fonts, setter->family, code, fallback, setter->error);
}

/* Spaces, digits and marks have no script of their own, and join their neighbours' run. */
static bool add_to_runs(Setter *setter, int index, int level) {
    RtFonts *fonts = setter->fonts;
    uint32_t code = setter->line[index];
    Run *last = index ? (Run *)setter->runs.items + setter->runs.count - 1 : NULL;
    Run run = {index, 1, level, last ? last->font : 0,
               fonts->hb.hb_unicode_script(fonts->hb.hb_unicode_funcs_get_default(), code)};
    if (!choose_font(setter, code, &run.font)) return false;
    if (run.script == HB_SCRIPT_INHERITED || run.script == HB_SCRIPT_COMMON)
        run.script = last ? last->script : HB_SCRIPT_COMMON;
    if (!last || last->level != level || last->font != run.font || code == '\t' ||
        setter->line[index - 1] == '\t' ||
        (last->script != run.script && last->script != HB_SCRIPT_COMMON))
        return list_add(&setter->runs, &run, sizeof run, setter->error);
    last->script = run.script;
    last->length++;
    return true;
}

static bool find_runs(Setter *setter) {
    RtFonts *fonts = setter->fonts;
    size_t length = (size_t)setter->length;
    FriBidiCharType *types = allocate(length, sizeof *types, setter->error);
    FriBidiBracketType *brackets = allocate(length, sizeof *brackets, setter->error);
    FriBidiLevel *levels = allocate(length, sizeof *levels, setter->error);
    bool ok = types && brackets && levels;
    if (ok && length) {
        fonts->bidi.fribidi_get_bidi_types(setter->line, setter->length, types);
        fonts->bidi.fribidi_get_bracket_types(setter->line, setter->length, types, brackets);
        ok = fonts->bidi.fribidi_get_par_embedding_levels_ex(
                 types, brackets, setter->length, &(FriBidiParType){FRIBIDI_PAR_ON}, levels) ||
             FAIL(setter->error, "out of memory");
    }
    setter->runs.count = 0;
    for (int i = 0; ok && i < setter->length; i++) ok = add_to_runs(setter, i, levels[i]);
    free(types);
    free(brackets);
    free(levels);
    return ok;
}

static void reverse(Run *runs, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        Run swapped = runs[i];
        runs[i] = runs[count - 1 - i];
        runs[count - 1 - i] = swapped;
    }
}

/* Rule L2 of Unicode's bidirectional algorithm. */
static void order_from_left(Run *runs, size_t count) {
    int highest = 0;
    for (size_t i = 0; i < count; i++)
        if (runs[i].level > highest) highest = runs[i].level;
    for (int level = highest; level > 0; level--)
        for (size_t start = 0, end = 0; start < count; start = ++end) {
            while (end < count && runs[end].level >= level) end++;
            reverse(runs + start, end - start);
        }
}

static bool shape_run(Setter *setter, Run run) {
    if (setter->line[run.start] == '\t') {
        setter->pen.x = (floor(setter->pen.x / TAB_STOP) + 1) * TAB_STOP;
        return true;
    }
    RtFonts *fonts = setter->fonts;
    const Font *font = font_at(setter, run.font);
    hb_buffer_t *buffer = fonts->hb.hb_buffer_create();
    fonts->hb.hb_buffer_add_utf32(buffer, setter->line, setter->length, (unsigned)run.start,
                                  run.length);
    fonts->hb.hb_buffer_set_direction(buffer, run.level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    fonts->hb.hb_buffer_set_script(buffer, run.script);
    fonts->hb.hb_shape(font->shaper, buffer, NULL, 0);
    bool ok =
        fonts->hb.hb_buffer_allocation_successful(buffer) || FAIL(setter->error, "out of memory");
    unsigned count = 0;
    const hb_glyph_info_t *ids = fonts->hb.hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *moves = fonts->hb.hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; ok && i < count; i++) {
        Glyph glyph = {run.font, ids[i].codepoint,
                       point_add(setter->pen, (Point){moves[i].x_offset, moves[i].y_offset})};
        /* Glyph 0 is the box for what is missing, which by now can only be a blank. */
        ok = !glyph.id || list_add(&setter->layout->glyphs, &glyph, sizeof glyph, setter->error);
        if (moves[i].x_advance) setter->pen.x += moves[i].x_advance + (double)font->thickening;
    }
    fonts->hb.hb_buffer_destroy(buffer);
    return ok;
}

static bool set_line(Setter *setter, RtAlign align) {
    if (!find_runs(setter)) return false;
    Run *runs = setter->runs.items;
    order_from_left(runs, setter->runs.count);
    List *glyphs = &setter->layout->glyphs;
    size_t first = glyphs->count;
    for (size_t i = 0; i < setter->runs.count; i++)
        if (!shape_run(setter, runs[i])) return false;
    double share = align == RT_ALIGN_RIGHT ? 1 : align == RT_ALIGN_CENTER ? 0.5 : 0;
    for (size_t i = first; i < glyphs->count; i++)
        ((Glyph *)glyphs->items)[i].at.x -= round(share * setter->pen.x);
    setter->pen = (Point){0, setter->pen.y - round(font_line_height(font_at(setter, 0)))};
    return true;
}

bool lay_out(RtFonts *fonts, const RtText *text, Layout *layout, RtError *error) {
    size_t size = strlen(text->string);
    if (size > RT_MAX_TEXT_BYTES)
        return FAIL(error, "the string is too long: the limit is %d bytes", RT_MAX_TEXT_BYTES);
    Setter setter = {fonts, text->family && !text->font_file ? text->family : "", layout,
                     .error = error};
    Font *font = add_font(&setter);
    uint32_t *codes = allocate(size + 2, sizeof *codes, error);
    bool ok = font && codes && decode_lines(text->string, size, codes, error) &&
              (text->font_file ? font_open_file(fonts, text->font_file, text->style, font, error)
                               : font_open_family(fonts, setter.family, font, error));
    for (const uint32_t *line = codes; ok && *line; line += setter.length + 1) {
        setter.line = line;
        for (setter.length = 0; line[setter.length] != '\n';) setter.length++;
        ok = set_line(&setter, text->align);
    }
    free(codes);
    free(setter.runs.items);
    return ok;
}

void layout_free(RtFonts *fonts, Layout *layout) {
    for (size_t i = 0; i < layout->fonts.count; i++)
        font_close(fonts, (Font *)layout->fonts.items + i);
    free(layout->fonts.items);
    free(layout->glyphs.items);
}
