#include "frames/resume.h"
#include "base/path.h"
#include "frames/copy.h"
#include <strings.h>

static bool exists(const char *path) { return !is_stdout(path) && access(path, F_OK) == 0; }

static bool distrust(const char *file, const RtError *why, Progress *progress) {
    progress_say(progress, "%s: tracing it again, because %s", file, why->message);
    return false;
}

/* A copy that fails only means that the frame is traced, and writing it then reports the cause. */
static bool restore(const Target *target, const char *png, Progress *progress) {
    const Sequence *sequence = target->sequence;
    if (sequence->kind != OUTPUT_VIDEO) return false;
    if (png && !target->is_flattened) return copy_file(png, target->file.text, &(RtError){{0}});
    if (sequence->traced + sequence->kept == 0 && exists(sequence->output))
        progress_say(progress, "%s: tracing it again, because a finished film keeps no frames",
                     sequence->output);
    return false;
}

bool resume_keeps(const Plan *plan, const PassFiles *passes, const Record *record,
                  Progress *progress) {
    const char *png = NULL;
    RtError why_not;
    for (int i = 0; i < plan->count; i++) {
        const char *file = plan->targets[i].file.text;
        if (!exists(file)) continue;
        if (!record_matches(record, file, &why_not)) return distrust(file, &why_not, progress);
        if (strcasecmp(path_extension(file), ".png") == 0) png = file;
    }
    for (int i = 0; i < plan->count; i++)
        if (!exists(plan->targets[i].file.text) && !restore(&plan->targets[i], png, progress))
            return false;
    return pass_files_match(passes, record, &why_not) ||
           distrust(plan->lead->file.text, &why_not, progress);
}
