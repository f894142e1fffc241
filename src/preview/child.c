/* A run of the script. It goes through to its end, to count the frames and find any error, while a
 * second thread traces the frame in view. */
#include "base/clock.h"
#include "preview/run.h"
#include <pthread.h>
#include <unistd.h>

/* A script that has made no frame for so long may be stuck. */
#define PATIENCE_SECONDS 1.5

typedef struct {
    Controls controls;
    int threads, frames;
    Picture *latest; /* up to the frame in view */
    int latest_number;
    bool is_tracing, has_saved;
    double last_frame, last_report;
} Child;

static _Noreturn void rest(void) {
    for (;;) pause();
}

static void send_failure(const RtError *error) {
    message_send(MESSAGE_FAILURE, error, sizeof *error, NULL);
}

static void *trace(void *context) {
    const Child *child = context;
    refine(&child->latest->frame, child->latest_number, child->threads, child->controls);
}

static void start_tracing(Child *child) {
    pthread_t tracer;
    child->is_tracing = true;
    if (pthread_create(&tracer, NULL, trace, child) != 0)
        send_failure(&(RtError){"cannot start a thread"});
}

static bool is_time_to_report(Child *child, double interval) {
    if (clock_seconds() - child->last_report < interval) return false;
    child->last_report = clock_seconds();
    return true;
}

static void on_frame(void *context, const RtFrame *frame) {
    Child *child = context;
    child->frames++;
    child->last_frame = clock_seconds();
    if (is_time_to_report(child, 0.25))
        message_send(MESSAGE_FRAMES, &child->frames, sizeof(int), NULL);
    if (child->is_tracing) return;
    RtError error;
    picture_free(child->latest);
    child->latest = picture_skipped(frame, &error);
    child->latest_number = child->frames;
    if (!child->latest)
        send_failure(&error);
    else if (child->frames == child->controls.frame)
        start_tracing(child);
}

/* A script with no frame, such as one that pastes a sheet together, shows what it saves. */
static void on_save(void *context, const RtImage *image, const RtDisplay *display) {
    Child *child = context;
    if (child->frames > 0) return;
    int width = rt_image_width(image), height = rt_image_height(image);
    Status status = {0,     THE_PICTURE, width,           height,
                     width, height,      .is_done = true, .display = *display};
    child->has_saved = true;
    message_send(MESSAGE_PICTURE, &status, sizeof status, image);
}

static void on_file(void *context, const char *path, bool is_written) {
    (void)context;
    WatchedFile file = watched_file(path, is_written);
    message_send(MESSAGE_FILE, &file, sizeof file, NULL);
}

static void on_line(void *context, const char *place) {
    Child *child = context;
    double waited = clock_seconds() - child->last_frame;
    if (waited < PATIENCE_SECONDS || !is_time_to_report(child, 1)) return;
    RtError delay;
    error_set(&delay, "%sstill running after %.0f s. If it is stuck in a loop, mend it and save.",
              place, waited);
    message_send(MESSAGE_DELAY, &delay, sizeof delay, NULL);
}

static _Noreturn void on_end(void *context) {
    Child *child = context;
    fflush(NULL);
    if (child->latest && !child->is_tracing) start_tracing(child); /* the film has become shorter */
    if (child->latest || child->has_saved)
        message_send(MESSAGE_END, &child->frames, sizeof(int), NULL);
    else
        send_failure(&(RtError){
            "the script made no picture: it should call render{...}, without output = false"});
    rest();
}

void child_main(const Script *script, RunOptions options, const Controls *controls) {
    Child child = {*controls, options.threads, .last_frame = clock_seconds(),
                   .last_report = clock_seconds()};
    options.audience = &(Audience){on_frame, on_save, on_file, on_line, on_end, &child};
    options.quiet = true;
    options.stats = options.output = NULL;
    setvbuf(stdout, NULL, _IOLBF, 0);
    RtError error;
    Director *director = director_new(&options, &error);
    if (director && script_run(script, director, &error)) director_finish(director, &error);
    fflush(NULL);
    send_failure(&error);
    rest();
}
