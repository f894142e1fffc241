#include "preview/session.h"
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

Session session_new(const Script *script, const RunOptions *options) {
    int first = options->selection.first;
    return (Session){script, options,
                     .controls = {first ? first : 1, THE_PICTURE, AS_IN_SCRIPT, .is_moved = false}};
}

void session_free(Session *session) {
    run_end(&session->newest);
    run_end(&session->before);
    watch_clear(&session->watch);
    rt_image_release(session->picture);
}

static void show_problem(Session *session, const RtError *problem, bool is_delay) {
    if (!is_delay || !session->is_delayed) fprintf(stderr, "rtlua: %s\n", problem->message);
    session->problem = *problem;
    session->is_running = session->is_delayed = is_delay;
    run_pause(&session->before, false);
}

void session_reload(Session *session) {
    if (session->is_fresh)
        session->before = session->newest;
    else
        run_end(&session->newest);
    session->newest = (Run){0};
    run_pause(&session->before, true);
    watch_clear(&session->watch);
    if (session->script->path)
        watch_add(&session->watch, (WatchedFile[]){watched_file(session->script->path, false)});
    session->is_running = true;
    session->is_fresh = session->is_delayed = false;
    session->problem.message[0] = session->log[0] = '\0';
    session->runs++;
    session->version++;
    RtError error;
    if (!run_start(&session->newest, session->script, session->options, &session->controls, &error))
        show_problem(session, &error, false);
}

void session_steer(Session *session) {
    run_steer(&session->newest, &session->controls);
    run_steer(&session->before, &session->controls);
    session->controls.wants_focus = false;
    session->version++;
}

static void end_delay(Session *session) {
    if (session->is_delayed) session->problem.message[0] = '\0';
    if (session->is_delayed) run_pause(&session->before, true);
    session->is_delayed = false;
}

static bool hear_picture(Session *session, Run *run) {
    Status status;
    RtError error;
    if (!read_whole(run->messages, &status, sizeof status)) return false;
    RtImage *picture = rt_image_new(status.columns, status.rows, &error);
    size_t size = (size_t)status.columns * (size_t)status.rows * sizeof(RtPixel);
    if (!picture || !read_whole(run->messages, rt_image_pixels(picture), size)) {
        rt_image_release(picture);
        return false;
    }
    rt_image_release(session->picture);
    session->picture = picture;
    session->status = status;
    session->pictures++;
    Controls *controls = &session->controls;
    if (status.has_focused) controls->camera = status.camera;
    controls->is_moved = status.has_focused ||
                         (controls->is_moved && controls->script_camera == status.script_camera);
    controls->script_camera = status.script_camera;
    if (run != &session->newest || session->is_fresh) return true;
    session->is_fresh = true;
    run_end(&session->before);
    return true;
}

static bool hear_frames(Session *session, const Run *run, bool is_all) {
    int frames = 0;
    if (!read_whole(run->messages, &frames, sizeof frames)) return false;
    if (run != &session->newest) return true;
    if (is_all || frames > session->frames) session->frames = frames;
    if (is_all && frames > 0 && session->controls.frame > frames) session->controls.frame = frames;
    if (is_all) session->is_running = false;
    end_delay(session);
    return true;
}

/* The run before may still be in its script. Of that, only the picture matters now. */
static bool hear_message(Session *session, Run *run, MessageKind kind) {
    WatchedFile file;
    RtError problem;
    bool is_newest = run == &session->newest;
    switch (kind) {
    case MESSAGE_PICTURE: return hear_picture(session, run);
    case MESSAGE_FRAMES:
    case MESSAGE_END: return hear_frames(session, run, kind == MESSAGE_END);
    case MESSAGE_FILE:
        if (!read_whole(run->messages, &file, sizeof file)) return false;
        if (is_newest) watch_add(&session->watch, &file);
        return true;
    case MESSAGE_FAILURE:
    case MESSAGE_DELAY: break;
    }
    if (!read_whole(run->messages, &problem, sizeof problem)) return false;
    if (is_newest) session_read_output(session);
    if (is_newest) show_problem(session, &problem, kind == MESSAGE_DELAY);
    return true;
}

void session_hear(Session *session, Run *run) {
    MessageKind kind = MESSAGE_FILE;
    bool is_alive =
        read_whole(run->messages, &kind, sizeof kind) && hear_message(session, run, kind);
    session->version += !is_alive || kind != MESSAGE_FILE;
    if (is_alive) return;
    session_read_output(session);
    int status = run_end(run);
    if (run != &session->newest) return;
    RtError problem;
    if (WIFSIGNALED(status))
        error_set(&problem, "the script was ended by a signal: %s", strsignal(WTERMSIG(status)));
    else
        error_set(&problem, "the script exited with status %d", WEXITSTATUS(status));
    show_problem(session, &problem, false);
}

void session_read_output(Session *session) {
    char text[LOG_SIZE / 2];
    ssize_t count = session->newest.id ? read(session->newest.output, text, sizeof text) : 0;
    if (count <= 0) return;
    size_t size = (size_t)count, used = strlen(session->log);
    fwrite(text, 1, size, stderr);
    size_t kept = used + size < LOG_SIZE ? used : LOG_SIZE - 1 - size;
    memmove(session->log, session->log + used - kept, kept);
    for (size_t i = 0; i < size; i++) session->log[kept + i] = (char)(text[i] ? text[i] : ' ');
    session->log[kept + size] = '\0';
    session->version++;
}
