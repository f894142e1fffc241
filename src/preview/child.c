/* A run of the script. It goes through to its end, to count the frames and find any error, while a
 * second thread traces the frame in view. */
#include "base/clock.h"
#include "base/stack.h"
#include "preview/guard.h"
#include "preview/run.h"
#include <string.h>
#include <unistd.h>

/* An animation that goes on past this, about an hour, is more likely a loop without end. */
enum { LIKELY_FRAMES = 100000 };

typedef struct {
    Controls controls;
    int threads, frames;
    Picture *latest; /* up to the frame in view */
    int latest_number;
    bool is_tracing;
    RtImage *saved; /* the last, while there is no frame */
    RtDisplay saved_display;
    double next_report, reading_since;
    Guard guard;
} Child;

static void *trace(void *context) {
    const Child *child = context;
    refine(&child->latest->frame, child->latest_number, child->threads, child->controls);
}

static void start_tracing(Child *child) {
    pthread_t tracer;
    child->is_tracing = true;
    if (thread_start(&tracer, trace, child) != 0)
        problem_send(MESSAGE_FAILURE, &(RtError){"cannot start a thread"});
}

static void send_frames(const Child *child, MessageKind kind) {
    message_send(&(Message){kind, .frames = child->frames}, NULL);
}

static void on_frame(void *context, const RtFrame *frame) {
    Child *child = context;
    if (child->frames == INT_MAX) return;
    if (++child->frames <= LIKELY_FRAMES) guard_note_progress(&child->guard);
    if (child->frames <= LIKELY_FRAMES && clock_seconds() >= child->next_report) {
        child->next_report = clock_seconds() + 0.25;
        send_frames(child, MESSAGE_FRAMES);
    }
    if (child->is_tracing) return;
    RtError error;
    picture_free(child->latest);
    child->latest = picture_skipped(frame, &error);
    child->latest_number = child->frames;
    if (!child->latest)
        problem_send(MESSAGE_FAILURE, &error);
    else if (child->frames == child->controls.frame)
        start_tracing(child);
}

/* A script with no frame, such as one that pastes tiles together, shows what it saves last. Only
 * at its end is that known, and by then it may have painted over the image. */
static void on_save(void *context, const RtImage *image, const RtDisplay *display) {
    Child *child = context;
    if (child->frames > 0) return;
    RtError error;
    rt_image_release(child->saved);
    child->saved =
        rt_image_crop(image, 0, 0, rt_image_width(image), rt_image_height(image), &error);
    child->saved_display = *display;
    if (!child->saved) problem_send(MESSAGE_FAILURE, &error);
}

static void send_saved(const Child *child) {
    int width = rt_image_width(child->saved), height = rt_image_height(child->saved);
    Status status = {0,     THE_PICTURE, width,           height,
                     width, height,      .is_done = true, .display = child->saved_display};
    message_send(&(Message){MESSAGE_PICTURE, .status = status}, child->saved);
}

static void on_file(void *context, const char *path, FileUse use) {
    Child *child = context;
    Message message = {MESSAGE_FILE, .file = watched_file(path, use == FILE_TO_WRITE)};
    if (use == FILE_TO_READ) child->reading_since = file_clock();
    if (use == FILE_WAS_READ) watched_since(&message.file, child->reading_since);
    message_send(&message, NULL);
}

static void on_line(void *context, const char *place) {
    guard_note_place(&((Child *)context)->guard, place);
}

/* The script has ended, and the tracing goes on. `failure` may be NULL. */
static _Noreturn void rest(Child *child, const RtError *failure) {
    fflush(NULL);
    guard_note_end(&child->guard);
    send_frames(child, failure ? MESSAGE_FRAMES : MESSAGE_END);
    if (failure) problem_send(MESSAGE_FAILURE, failure);
    for (;;) pause();
}

static _Noreturn void on_end(void *context) {
    static const RtError NO_PICTURE = {
        "the script made no picture: it should call render{...}, without output = false"};
    Child *child = context;
    if (child->latest && !child->is_tracing)
        start_tracing(child); /* the animation has become shorter */
    if (!child->latest && child->saved) send_saved(child);
    rest(child, child->latest || child->saved ? NULL : &NO_PICTURE);
}

void child_main(const Script *script, RunOptions options, const Controls *controls) {
    Child child = {.controls = *controls, .threads = options.threads};
    options.observer = &(Observer){on_frame, on_save, on_file, on_line, on_end, &child};
    options.quiet = true;
    options.stats = NULL;
    if (options.output && strcmp(options.output, "-") == 0) options.output = NULL;
    RtError error;
    Scheduler *scheduler =
        guard_start(&child.guard, &error) ? scheduler_new(&options, &error) : NULL;
    if (scheduler && script_run(script, scheduler, &error)) scheduler_finish(scheduler, &error);
    rest(&child, &error);
}
