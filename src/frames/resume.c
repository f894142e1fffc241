#include "frames/resume.h"
#include "base/path.h"
#include "frames/copy.h"
#include <strings.h>

static bool distrust(const char *file, const RtError *why, Progress *progress) {
    progress_say(progress, "%s: tracing it again, because %s", file, why->message);
    return false;
}

/* Another file of the frame that has the target's format, or NULL. */
static const char *twin_of(const Plan *plan, const Target *target) {
    for (int i = 0; i < plan->count; i++) {
        const char *file = plan->targets[i].place.text;
        if (file_exists(file) && !plan->targets[i].is_flattened &&
            strcasecmp(path_extension(file), path_extension(target->place.text)) == 0)
            return file;
    }
    return NULL;
}

/* A copy that fails only means that the frame is traced, and writing it then reports the cause. */
static bool restore(const Plan *plan, const Target *target, Progress *progress) {
    const Sequence *sequence = target->sequence;
    if (sequence->kind != OUTPUT_VIDEO) return false;
    const char *twin = target->is_flattened ? NULL : twin_of(plan, target);
    if (twin) return copy_file(twin, target->place.text, &(RtError){{0}});
    if (sequence->traced + sequence->kept == 0 && file_exists(sequence->output))
        progress_say(progress, "%s: tracing it again, because a finished video keeps no frames",
                     sequence->output);
    return false;
}

/* The user may have expected the file that has the usual name to be kept. */
static bool explain_missing(const Target *target, const Record *record, const Detours *detours) {
    const char *usual = target->file.text;
    RtError why_not;
    if (file_exists(usual) && !inputs_has(&detours->inputs, usual) &&
        !record_matches(record, usual, &why_not))
        distrust(usual, &why_not, detours->progress);
    return false;
}

bool resume_keeps(const Plan *plan, const PassFiles *passes, const Record *record,
                  const Detours *detours) {
    Progress *progress = detours->progress;
    RtError why_not;
    for (int i = 0; i < plan->count; i++) {
        const char *file = plan->targets[i].place.text;
        if (!file_exists(file)) continue;
        if (!record_matches(record, file, &why_not)) return distrust(file, &why_not, progress);
    }
    for (int i = 0; i < plan->count; i++) {
        const Target *target = &plan->targets[i];
        if (!file_exists(target->place.text) && !restore(plan, target, progress))
            return explain_missing(target, record, detours);
    }
    return pass_files_match(passes, record, &why_not) ||
           distrust(plan->lead->place.text, &why_not, progress);
}
