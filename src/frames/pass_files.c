#include "frames/pass_files.h"

/* A film's own frames go once it is whole, so its passes lie beside the film. */
static Name stem_of(const Target *target, const char *script) {
    const Sequence *sequence = target->sequence;
    if (is_stdout(target->file.text)) return name_format("%s", script);
    if (sequence->kind != OUTPUT_VIDEO) return without_extension(target->file.text);
    return name_format("%s.%04d", without_extension(sequence->output).text, sequence->count);
}

void pass_files_of(PassFiles *files, const Plan *plan, unsigned passes, const char *script) {
    files->count = 0;
    files->passes = passes;
    for (int i = 0; passes && i < plan->count; i++) {
        if (holds_passes(plan->targets[i].file.text)) continue;
        files->stems[files->count] = stem_of(&plan->targets[i], script);
        int first = 0;
        while (strcmp(files->stems[first].text, files->stems[files->count].text) != 0) first++;
        files->count += first == files->count;
    }
}

/* One of the files. Ids have a second name, for when they do not fit a PNG. */
typedef struct {
    RtPass pass;
    Name name, wide_name;
} PassFile;

/* For a loop that starts with a `*number` of 0. */
static bool next_file(const PassFiles *files, int *number, PassFile *file) {
    while (*number < files->count * RT_PASSES && !(files->passes >> *number % RT_PASSES & 1))
        ++*number;
    if (*number == files->count * RT_PASSES) return false;
    const char *stem = files->stems[*number / RT_PASSES].text;
    file->pass = (RtPass)((*number)++ % RT_PASSES);
    file->wide_name = name_format("%s.%s.exr", stem, RT_PASS_NAMES[file->pass]);
    file->name = file->pass == RT_PASS_ID ? name_format("%s.id.png", stem) : file->wide_name;
    return true;
}

bool pass_files_possible(const PassFiles *files, Sequences *sequences, RtError *error) {
    PassFile file;
    for (int number = 0; next_file(files, &number, &file);) {
        if (name_set_has(&sequences->stills, file.name.text))
            return FAIL(error, "a pass would overwrite '%s': give the outputs different names",
                        file.name.text);
        if (!name_set_add(&sequences->stills, file.name.text, error) ||
            !rt_image_can_save(file.name.text, error))
            return false;
    }
    return true;
}

/* An earlier run's ids under the other name would be taken for this one's. */
static bool save_file(const PassFile *file, const RtImage *picture, const Record *record,
                      RtError *error) {
    bool is_wide = file->pass == RT_PASS_ID && !rt_ids_fit_png(picture);
    const char *path = (is_wide ? &file->wide_name : &file->name)->text,
               *other = (is_wide ? &file->name : &file->wide_name)->text;
    char note[RT_MAX_NOTE];
    if (file->pass == RT_PASS_ID && rt_pass_read_note(other, note, &(RtError){{0}})) unlink(other);
    record_write(record, note);
    return rt_pass_save(picture, file->pass, path, note, error);
}

bool pass_files_save(const PassFiles *files, const RtImage *picture, const Record *record,
                     RtError *error) {
    PassFile file;
    for (int number = 0; next_file(files, &number, &file);)
        if (!save_file(&file, picture, record, error)) return false;
    return true;
}

bool pass_files_match(const PassFiles *files, const Record *record, RtError *why_not) {
    PassFile file;
    for (int number = 0; next_file(files, &number, &file);) {
        const char *path = (access(file.name.text, F_OK) == 0 ? &file.name : &file.wide_name)->text;
        if (access(path, F_OK) != 0) return FAIL(why_not, "%s is missing", file.name.text);
        char note[RT_MAX_NOTE];
        RtError cause;
        if (!rt_pass_read_note(path, note, &cause) || !record_agrees(record, note, &cause))
            return FAIL(why_not, "%s does not go with it (%s)", path, cause.message);
    }
    return true;
}

void pass_files_clear_leftovers(const PassFiles *files, Leftovers *leftovers) {
    PassFile file;
    for (int number = 0; next_file(files, &number, &file);)
        leftovers_clear(leftovers, file.name.text);
}
