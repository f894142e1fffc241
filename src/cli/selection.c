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
static bool share_from_slurm(const char *option, int *share, int *shares, RtError *error) {
    int id = slurm_number("SLURM_ARRAY_TASK_ID", -1),
        lowest = slurm_number("SLURM_ARRAY_TASK_MIN", -1);
    int step = slurm_number("SLURM_ARRAY_TASK_STEP", 1),
        count = slurm_number("SLURM_ARRAY_TASK_COUNT", -1);
    if (lowest < 0 || id < lowest || step < 1 || count < 1)
        return FAIL(error,
                    "%s slurm works only in an array job (sbatch --array), where "
                    "SLURM_ARRAY_TASK_ID, _MIN and _COUNT are set",
                    option);
    int highest = slurm_number("SLURM_ARRAY_TASK_MAX", -1);
    *share = (id - lowest) / step + 1;
    *shares = count;
    bool even = (id - lowest) % step == 0 && *share <= count &&
                (highest < 0 || (highest - lowest) / step + 1 == count);
    return even || FAIL(error,
                        "%s slurm needs evenly spaced task ids, as in --array=1-8, and "
                        "not a list with gaps",
                        option);
}

bool parse_share(const char *option, const char *text, int most, int *share, int *shares,
                 RtError *error) {
    const char *at = text;
    if (strcmp(text, "slurm") == 0) {
        if (!share_from_slurm(option, share, shares, error)) return false;
    } else {
        *share = read_number(&at);
        *shares = *at == '/' && *++at ? read_number(&at) : -1;
        if (*at || *share < 1 || *shares < *share)
            return FAIL(error, "%s needs K/N with K from 1 to N, or slurm, not '%s'", option, text);
    }
    return *shares <= most ||
           FAIL(error, "%s can make up to %d shares, not %d", option, most, *shares);
}

bool parse_region(RtRegion *region, const char *text, RtError *error) {
    int numbers[4];
    const char *at = text;
    for (int i = 0; i < 4; i++) {
        numbers[i] = read_number(&at);
        if (numbers[i] < 1 || *at++ != (i < 3 ? ',' : '\0'))
            return FAIL(error,
                        "--region needs X,Y,W,H in pixels, where 1,1 is the top left, not '%s'",
                        text);
    }
    *region = (RtRegion){numbers[0] - 1, numbers[1] - 1, numbers[2], numbers[3]};
    return true;
}
