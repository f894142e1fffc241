/* Pictures that go to another name than their usual one, so that they destroy nothing.
 *
 * An output whose name rtlua made up never replaces an input. What the script will read is not
 * known until it ends, so where a file is in the way that rtlua did not render, the picture waits
 * under another name until then. And a draft replaces no picture but its own. */
#pragma once

#include "base/list.h"
#include "frames/inputs.h"
#include "frames/options.h"
#include "frames/progress.h"
#include "frames/record.h"
#include "frames/replaced.h"

typedef enum { NAMED_BY_USER, NAMED_BY_DEFAULT, NAMED_BY_NUMBER, NAMED_AS_PASS } Naming;

typedef struct {
    const RunOptions *options;
    Progress *progress;
    Inputs inputs;
    List waiting;
    Replaced replaced;
    int warnings;
} Detours;

/* Sets `*place` to where the picture is to be written. */
bool detours_place(Detours *detours, const char *usual, Naming naming, const Record *record,
                   Name *place, RtError *error);

/* Says that an output is at `place`. After a few of them, it says only that there are more. */
void detours_warn_of_input(Detours *detours, const char *usual, const char *place);
void detours_warn_of_draft(Detours *detours, const char *usual, const char *place);

/* Each is for just before the script does so. One that changes a file, or runs a command that
 * could, expects its pictures to be in place. */
bool detours_note_read(Detours *detours, const char *path, RtError *error);
bool detours_note_write(Detours *detours, const char *path, RtError *error);
bool detours_note_command(Detours *detours, const char *command, RtError *error);

/* For when the script has ended well: gives their usual names to the pictures that can have them.
 */
bool detours_settle(Detours *detours, RtError *error);

/* For when it has not: says where they stay. Inputs are remembered. */
void detours_leave(Detours *detours);
void detours_free(Detours *detours);
