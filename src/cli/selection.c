#include "cli/selection.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Reads digits and moves past them. Returns -1 if there are none, or too many. */
static int read_number(const char **text) {
    if (!isdigit((unsigned char)**text)) return -1;
    char *end = NULL;
    long value = strtol(*text, &end, 10);
    *text = end;
    return value <= INT_MAX ? (int)value : -1;
}

bool parse_frames(Selection *selection, const char *text, RtError *error) {
    const char *at = text;
    selection->first = selection->last = read_number(&at);
    if (*at == '-') selection->last = *++at ? read_number(&at) : INT_MAX;
    if (!*at && selection->first >= 1 && selection->last >= selection->first) return true;
    return FAIL(error, "--frames needs a range such as 10-20, counted from 1, not '%s'", text);
}

static int slurm_number(const char *variable, int fallback) {
    const char *text = getenv(variable);
    return text ? read_number(&text) : fallback;
}

/* Task ids may start anywhere and have any step. */
static bool shard_from_slurm(Selection *selection, RtError *error) {
    int id = slurm_number("SLURM_ARRAY_TASK_ID", -1),
        lowest = slurm_number("SLURM_ARRAY_TASK_MIN", -1);
    int step = slurm_number("SLURM_ARRAY_TASK_STEP", 1),
        count = slurm_number("SLURM_ARRAY_TASK_COUNT", -1);
    if (lowest < 0 || id < lowest || step < 1 || count < 1)
        return FAIL(error, "--shard slurm works only in an array job (sbatch --array), where "
                           "SLURM_ARRAY_TASK_ID, _MIN and _COUNT are set");
    int highest = slurm_number("SLURM_ARRAY_TASK_MAX", -1);
    selection->shard = (id - lowest) / step + 1;
    selection->shards = count;
    bool even = (id - lowest) % step == 0 && selection->shard <= count &&
                (highest < 0 || (highest - lowest) / step + 1 == count);
    return even || FAIL(error, "--shard slurm needs evenly spaced task ids, as in --array=1-8, and "
                               "not a list with gaps");
}

bool parse_shard(Selection *selection, const char *text, RtError *error) {
    if (strcmp(text, "slurm") == 0) return shard_from_slurm(selection, error);
    const char *at = text;
    selection->shard = read_number(&at);
    selection->shards = *at == '/' && *++at ? read_number(&at) : -1;
    if (!*at && selection->shard >= 1 && selection->shards >= selection->shard) return true;
    return FAIL(error, "--shard needs K/N with K from 1 to N, or slurm, not '%s'", text);
}
