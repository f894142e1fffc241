#include "frames/inputs.h"
#include "base/path.h"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The time of birth tells a new file from a deleted one whose inode it has got. 0 if there is no
 * file. */
static Digest identity_of(const char *path) {
    struct statx file;
    if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME, &file)) return 0;
    if (!(file.stx_mask & STATX_BTIME)) file.stx_btime = (struct statx_timestamp){0};
    uint64_t parts[] = {file.stx_dev_major, file.stx_dev_minor, file.stx_ino,
                        (uint64_t)file.stx_btime.tv_sec, file.stx_btime.tv_nsec};
    return digest_bytes(0, parts, sizeof parts);
}

/* An editor that saves an input during the run makes a new file in the same place. */
static Digest place_of(const char *path) {
    char real[PATH_MAX];
    return digest_text(0, realpath(path, real) ? real : path);
}

static Digest reserved_place_of(const char *path) {
    const char *name = path_name(path);
    Digest place = place_of(name_format("%.*s.", (int)(name - path), path).text);
    for (; *name; name++)
        place = DIGEST_NUMBERS(place, *name >= 'A' && *name <= 'Z' ? *name | ' ' : *name);
    return place;
}

static bool add_key(Inputs *inputs, Digest key, RtError *error) {
    uint64_t *value = table_value(&inputs->keys, key, error);
    if (value) *value = 1;
    return value != NULL;
}

bool inputs_add(Inputs *inputs, const char *path, RtError *error) {
    Digest identity = identity_of(path);
    return !identity ||
           (add_key(inputs, identity, error) && add_key(inputs, place_of(path), error));
}

bool inputs_reserve(Inputs *inputs, const char *path, RtError *error) {
    return add_key(inputs, reserved_place_of(path), error);
}

bool inputs_has(const Inputs *inputs, const char *path) {
    Digest identity = identity_of(path);
    return table_find(&inputs->keys, reserved_place_of(path)) ||
           (identity &&
            (table_find(&inputs->keys, identity) || table_find(&inputs->keys, place_of(path))));
}

void inputs_free(Inputs *inputs) { free(inputs->keys.entries); }

Name inputs_avoid(const Inputs *inputs, const char *path) {
    Name name = name_format("%s", path);
    for (int attempt = 1; inputs_has(inputs, name.text); attempt++)
        name = detour_name(path, attempt);
    return name;
}

bool is_same_file(const char *a, const char *b) {
    Digest identity = identity_of(a);
    return identity && identity == identity_of(b);
}
