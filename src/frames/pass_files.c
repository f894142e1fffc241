#include "frames/pass_files.h"
#include <stdlib.h>

/* Ids have a second place, for when they do not fit a PNG. */
typedef struct {
    RtPass pass;
    Name place, wide_place;
} PassFile;

static bool holds_ids(RtPass pass) { return RT_PASS_INFO[pass].values == RT_VALUES_IDS; }

static Name usual_name(const char *stem, RtPass pass, const char *extension) {
    return name_format("%s.%s.%s", stem, RT_PASS_NAMES[pass], extension);
}

static const PassFile *begin(const PassFiles *files) { return files->files.items; }
static const PassFile *end(const PassFiles *files) {
    return files->files.count ? begin(files) + files->files.count : begin(files);
}

/* A video's own frames go once it is whole, so its passes lie beside the video. */
static Name stem_in_video(const Sequence *video) {
    return name_format("%s.%04d", without_extension(video->output).text, video->count);
}

static Name stem_of(const Target *target, const char *script) {
    const Sequence *sequence = target->sequence;
    if (is_stdout(target->file.text)) return name_format("%s", script);
    if (sequence->kind != OUTPUT_VIDEO) return without_extension(target->file.text);
    return stem_in_video(sequence);
}

static bool has_stem_before(const Plan *plan, int target, const char *script) {
    Name stem = stem_of(&plan->targets[target], script);
    for (int i = 0; i < target; i++)
        if (!holds_passes(plan->targets[i].file.text) &&
            strcmp(stem_of(&plan->targets[i], script).text, stem.text) == 0)
            return true;
    return false;
}

static bool claim(Sequences *sequences, const char *usual, RtError *error) {
    if (!name_set_has(&sequences->stills, usual))
        return name_set_add(&sequences->stills, usual, error);
    return FAIL(error, "a pass would overwrite '%s': give the outputs different names", usual);
}

static bool place_file(PassFile *file, const char *usual, const char *stem, const Record *record,
                       Detours *detours, RtError *error) {
    if (!detours_place(detours, usual, NAMED_AS_PASS, record, &file->place, error)) return false;
    file->wide_place = file->place;
    return (!holds_ids(file->pass) ||
            detours_place(detours, usual_name(stem, file->pass, "exr").text, NAMED_AS_PASS, record,
                          &file->wide_place, error)) &&
           rt_image_can_save(file->place.text, error);
}

bool pass_files_plan(PassFiles *files, const Plan *plan, const Record *record, Sequences *sequences,
                     Detours *detours, RtError *error) {
    const char *script = detours->options->name;
    for (int i = 0; record->passes && i < plan->count; i++) {
        if (holds_passes(plan->targets[i].file.text) || has_stem_before(plan, i, script)) continue;
        Name stem = stem_of(&plan->targets[i], script);
        for (RtPass pass = 0; pass < RT_PASSES; pass++) {
            if (!(record->passes >> pass & 1)) continue;
            PassFile *file = list_extend(&files->files, 1, sizeof *file, error);
            if (!file) return false;
            file->pass = pass;
            Name usual = usual_name(stem.text, pass, holds_ids(pass) ? "png" : "exr");
            if (!claim(sequences, usual.text, error) ||
                !place_file(file, usual.text, stem.text, record, detours, error))
                return false;
        }
    }
    return true;
}

void pass_files_free(PassFiles *files) { free(files->files.items); }

/* An earlier run's ids under the other name would be taken for this one's. */
static bool save_file(const PassFile *file, const RtImage *picture, const RtDisplay *display,
                      const Record *record, RtError *error) {
    bool is_wide = holds_ids(file->pass) && !rt_pass_fits_png(picture, file->pass);
    const char *path = (is_wide ? &file->wide_place : &file->place)->text,
               *other = (is_wide ? &file->place : &file->wide_place)->text;
    char note[RT_MAX_NOTE];
    if (holds_ids(file->pass) && rt_pass_read_note(other, note, &(RtError){{0}})) unlink(other);
    record_write(record, note);
    return rt_pass_save_with(picture, file->pass, path, display, note, error);
}

bool pass_files_save(const PassFiles *files, const RtImage *picture, const RtDisplay *display,
                     const Record *record, RtError *error) {
    for (const PassFile *file = begin(files); file != end(files); file++)
        if (!save_file(file, picture, display, record, error)) return false;
    return true;
}

bool pass_files_match(const PassFiles *files, const Record *record, RtError *why_not) {
    for (const PassFile *file = begin(files); file != end(files); file++) {
        const char *path = (file_exists(file->place.text) ? &file->place : &file->wide_place)->text;
        if (!file_exists(path)) return FAIL(why_not, "%s is missing", file->place.text);
        char note[RT_MAX_NOTE];
        RtError cause;
        if (!rt_pass_read_note(path, note, &cause) || !record_agrees(record, note, &cause))
            return FAIL(why_not, "%s does not go with it (%s)", path, cause.message);
    }
    return true;
}

void pass_files_move_to_video(const Sequence *video, const Record *record) {
    static const char *const EXTENSIONS[] = {"png", "exr"};
    Name from = without_extension(video->output), to = stem_in_video(video);
    for (RtPass pass = 0; pass < RT_PASSES; pass++)
        for (size_t i = 0; record->passes >> pass & 1 && i < COUNT_OF(EXTENSIONS); i++) {
            Name file = usual_name(from.text, pass, EXTENSIONS[i]);
            char note[RT_MAX_NOTE];
            RtError ignored;
            if (rt_pass_read_note(file.text, note, &ignored) &&
                record_agrees(record, note, &ignored))
                rename(file.text, usual_name(to.text, pass, EXTENSIONS[i]).text);
        }
}

void pass_files_clear_leftovers(const PassFiles *files, Leftovers *leftovers) {
    for (const PassFile *file = begin(files); file != end(files); file++)
        leftovers_clear(leftovers, file->place.text);
}
