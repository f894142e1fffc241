#include "frames/detours.h"
#include "base/path.h"
#include "frames/copy.h"
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_WARNINGS = 4 };

typedef struct {
    char *usual, *place; /* `usual` is NULL once it waits no more */
    Naming naming;
    struct timespec modified; /* the file that is in the way */
} Waiting;

static void warn(Detours *detours, const char *usual, const char *place, const char *reason) {
    if (++detours->warnings < MOST_WARNINGS)
        progress_warn(detours->progress, "%s is not written, since %s: the output is %s", usual,
                      reason, place);
    else if (detours->warnings == MOST_WARNINGS)
        progress_warn(detours->progress, "more outputs have such names of their own");
}

void detours_warn_of_input(Detours *detours, const char *usual, const char *place) {
    warn(detours, usual, place, "the script reads a file of that name");
}

void detours_warn_of_draft(Detours *detours, const char *usual, const char *place) {
    warn(detours, usual, place, "this is a draft");
}

static bool read_note(const char *path, Naming naming, char note[RT_MAX_NOTE]) {
    return (naming == NAMED_AS_PASS ? rt_pass_read_note : rt_image_read_note)(path, note,
                                                                              &(RtError){{0}});
}

static bool is_same_picture(const char *path, Naming naming, const Record *record) {
    char note[RT_MAX_NOTE];
    RtError ignored;
    if (naming != NAMED_AS_PASS) return record_matches(record, path, &ignored);
    return read_note(path, naming, note) && record_agrees(record, note, &ignored);
}

static bool may_replace(const Detours *detours, const char *path, Naming naming) {
    char note[RT_MAX_NOTE];
    return !inputs_has(&detours->inputs, path) &&
           (!file_exists(path) || read_note(path, naming, note));
}

static Name free_name(const Detours *detours, const char *usual, Naming naming) {
    int attempt = 1;
    while (!may_replace(detours, detour_name(usual, attempt).text, naming)) attempt++;
    return detour_name(usual, attempt);
}

static struct timespec modified_at(const char *path) {
    struct stat file;
    return stat(path, &file) ? (struct timespec){0} : file.st_mtim;
}

static void stop_waiting(Waiting *waiting) {
    free(waiting->usual);
    free(waiting->place);
    *waiting = (Waiting){0};
}

/* What cannot be replaced in the end is found out now. */
static bool add_waiting(Detours *detours, const char *usual, const char *place, Naming naming,
                        RtError *error) {
    if (!rt_image_can_save(usual, error)) return false;
    Waiting waiting = {format_text(error, "%s", usual), format_text(error, "%s", place), naming,
                       modified_at(usual)};
    if (waiting.usual && waiting.place &&
        list_add(&detours->waiting, &waiting, sizeof waiting, error))
        return true;
    stop_waiting(&waiting);
    return false;
}

static bool place_unnamed(Detours *detours, const char *usual, Naming naming, Name *place,
                          RtError *error) {
    bool is_free = may_replace(detours, usual, naming);
    *place = is_free ? name_format("%s", usual) : free_name(detours, usual, naming);
    if (is_free) return true;
    if (!inputs_has(&detours->inputs, usual))
        return add_waiting(detours, usual, place->text, naming, error);
    detours_warn_of_input(detours, usual, place->text);
    return true;
}

bool detours_place(Detours *detours, const char *usual, Naming naming, const Record *record,
                   Name *place, RtError *error) {
    int every = detours->options->selection.every;
    if (every > 1 && file_exists(usual) && !is_same_picture(usual, naming, record)) {
        Name draft = tagged_name(usual, "every", every);
        detours_warn_of_draft(detours, usual, draft.text);
        return place_unnamed(detours, draft.text,
                             naming == NAMED_AS_PASS ? naming : NAMED_BY_NUMBER, place, error);
    }
    *place = name_format("%s", usual);
    if (naming == NAMED_BY_USER) return true;
    if (!place_unnamed(detours, usual, naming, place, error)) return false;
    if (naming == NAMED_BY_DEFAULT && strcmp(place->text, usual) == 0)
        replaced_hold(&detours->replaced, usual, !is_same_picture(usual, naming, record));
    return true;
}

bool detours_note_read(Detours *detours, const char *path, RtError *error) {
    if (replaced_note_read(&detours->replaced, path)) {
        Name usual = detours->replaced.path,
             place = free_name(detours, usual.text, NAMED_BY_DEFAULT);
        if (!replaced_put_back(&detours->replaced, place.text, error)) return false;
        detours_warn_of_input(detours, usual.text, place.text);
    }
    return inputs_add(&detours->inputs, path, error);
}

/* By a copy, which writes through a link and keeps a private file private. */
static bool move_file(const char *from, const char *to, RtError *error) {
    if (!file_exists(from)) return true;
    if (!copy_file(from, to, error)) return false;
    unlink(from);
    return true;
}

static bool move_picture(const char *from, const char *to, RtError *error) {
    char *from_note = path_of_note(from, error), *to_note = path_of_note(to, error);
    bool ok =
        from_note && to_note && move_file(from, to, error) && move_file(from_note, to_note, error);
    free(from_note);
    free(to_note);
    return ok;
}

static bool has_changed(const Waiting *waiting) {
    struct timespec now = modified_at(waiting->usual);
    return now.tv_sec &&
           (now.tv_sec != waiting->modified.tv_sec || now.tv_nsec != waiting->modified.tv_nsec);
}

static bool settle(Detours *detours, Waiting *waiting, RtError *error) {
    if (inputs_has(&detours->inputs, waiting->usual)) {
        detours_warn_of_input(detours, waiting->usual, waiting->place);
    } else if (has_changed(waiting)) {
        warn(detours, waiting->usual, waiting->place, "it has changed during the run");
    } else if (file_exists(waiting->place)) {
        if (!move_picture(waiting->place, waiting->usual, error)) return false;
        if (waiting->naming == NAMED_BY_DEFAULT)
            progress_say(detours->progress, "moved it to %s, which the script has not read",
                         waiting->usual);
    }
    stop_waiting(waiting);
    return true;
}

typedef bool Concerns(const char *usual, const char *subject);

static bool settle_those(Detours *detours, Concerns *concerns, const char *subject,
                         RtError *error) {
    Waiting *waiting = detours->waiting.items;
    for (size_t i = 0; i < detours->waiting.count; i++)
        if (waiting[i].usual && (!concerns || concerns(waiting[i].usual, subject)) &&
            !settle(detours, &waiting[i], error))
            return false;
    return true;
}

/* By the extension alone, because a command may use a pattern. */
static bool could_name(const char *usual, const char *command) {
    return strstr(command, path_extension(usual)) != NULL;
}

bool detours_note_write(Detours *detours, const char *path, RtError *error) {
    if (is_same_file(detours->replaced.path.text, path)) replaced_forget(&detours->replaced);
    return !file_exists(path) || settle_those(detours, is_same_file, path, error);
}

bool detours_note_command(Detours *detours, const char *command, RtError *error) {
    if (could_name(detours->replaced.path.text, command)) replaced_forget(&detours->replaced);
    return settle_those(detours, could_name, command, error);
}

/* A model that is given a material does not say what textures it names. */
bool detours_settle(Detours *detours, RtError *error) {
    Waiting *waiting = detours->waiting.items;
    for (size_t i = 0; detours->inputs.has_model && i < detours->waiting.count; i++) {
        if (waiting[i].naming != NAMED_BY_DEFAULT || inputs_has(&detours->inputs, waiting[i].usual))
            continue;
        warn(detours, waiting[i].usual, waiting[i].place, "it may be a texture of the model's");
        stop_waiting(&waiting[i]);
    }
    return settle_those(detours, NULL, NULL, error);
}

void detours_leave(Detours *detours) {
    Waiting *waiting = detours->waiting.items;
    for (size_t i = 0; i < detours->waiting.count; i++) {
        if (waiting[i].usual && file_exists(waiting[i].place))
            warn(detours, waiting[i].usual, waiting[i].place, "the script might yet have read it");
        stop_waiting(&waiting[i]);
    }
    detours->waiting.count = 0;
    detours->warnings = 0;
    replaced_forget(&detours->replaced);
}

void detours_free(Detours *detours) {
    detours_leave(detours);
    free(detours->waiting.items);
    inputs_free(&detours->inputs);
}
