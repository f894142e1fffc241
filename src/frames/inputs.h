/* The files that a run has read. They are known by identity, so a link or another spelling counts.
 */
#pragma once

#include "base/table.h"
#include "frames/names.h"

/* All zeros is empty. */
typedef struct {
    Table keys;
    bool has_model; /* which may name more files than were read */
} Inputs;

/* Does nothing if there is no such file. */
bool inputs_add(Inputs *inputs, const char *path, RtError *error);

/* For a path that was tried in vain on the way to an input. A file there, in any letter case, would
 * be read in its place by the next run, so it counts as an input too. */
bool inputs_reserve(Inputs *inputs, const char *path, RtError *error);
bool inputs_has(const Inputs *inputs, const char *path);
void inputs_free(Inputs *inputs);

/* `path`, unless that is an input, and else such as NAME.render.png. */
Name inputs_avoid(const Inputs *inputs, const char *path);

/* The `attempt`th name, from 1, for an output that cannot have its usual one. */
static inline Name detour_name(const char *usual, int attempt) {
    return tagged_name(usual, "render", attempt > 1 ? attempt : 0);
}

bool is_same_file(const char *a, const char *b);
