#include "frames/leftovers.h"
#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/path.h"
#include "frames/names.h"
#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

/* A failure here leaves a stray file and no worse, so none is reported. */

static void remember(Leftovers *leftovers, const char *folder, const char *name) {
    RtError ignored;
    char **temporaries = reserve(leftovers->temporaries, &leftovers->capacity, leftovers->count + 1,
                                 sizeof *temporaries, &ignored);
    if (!temporaries) return;
    leftovers->temporaries = temporaries;
    temporaries[leftovers->count] = format_text(&ignored, "%s%s", folder, name);
    leftovers->count += temporaries[leftovers->count] != NULL;
}

/* `folder` is empty or ends in a slash. */
static void find_temporaries(Leftovers *leftovers, const char *folder) {
    if (name_set_has(&leftovers->folders, folder) ||
        !name_set_add(&leftovers->folders, folder, &(RtError){{0}}))
        return;
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing) return;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (atomic_file_is_hidden_name(entry->d_name)) remember(leftovers, folder, entry->d_name);
    closedir(listing);
}

static const char *after_dots(const char *name) { return name + strspn(name, "."); }

/* Of the file itself, or of one that is named after it, such as its checkpoint. */
static bool is_temporary_of(const char *temporary, const char *file) {
    size_t folder_length = (size_t)(path_name(file) - file);
    if (path_name(temporary) != temporary + folder_length ||
        strncmp(temporary, file, folder_length) != 0)
        return false;
    const char *name = after_dots(path_name(file)), *hidden = after_dots(path_name(temporary));
    return strncmp(hidden, name, strlen(name)) == 0 && hidden[strlen(name)] == '.';
}

void leftovers_clear(Leftovers *leftovers, const char *file) {
    find_temporaries(leftovers, name_format("%.*s", (int)(path_name(file) - file), file).text);
    for (size_t i = 0; i < leftovers->count; i++)
        if (is_temporary_of(leftovers->temporaries[i], file) &&
            atomic_file_is_abandoned(leftovers->temporaries[i]))
            unlink(leftovers->temporaries[i]);
    unlink(inputs_avoid(leftovers->inputs, partial_name(file).text).text);
    unlink(checkpoint_name(file).text);
}

void leftovers_free(Leftovers *leftovers) {
    for (size_t i = 0; i < leftovers->count; i++) free(leftovers->temporaries[i]);
    free(leftovers->temporaries);
    name_set_free(&leftovers->folders);
}
