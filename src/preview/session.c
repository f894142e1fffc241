#include "preview/session.h"
#include "base/clock.h"
#include <malloc.h>
#include <stdlib.h>

Session session_new(const Script *script, const RunOptions *options) {
    int first = options->selection.first;
    return (Session){script, options,
                     .controls = {first ? first : 1, THE_PICTURE, AS_IN_SCRIPT, .is_moved = false}};
}

void session_free(Session *session) {
    run_end(&session->newest, &session->dying);
    run_end(&session->before, &session->dying);
    runs_reap(&session->dying, true);
    free(session->dying.items);
    watch_clear(&session->watch);
    rt_image_release(session->picture);
}

static bool has_problem(const Session *session, MessageKind kind) {
    return session->problem.message[0] && session->problem_kind == kind;
}

/* A failure of the script is the last word, and a mere delay hides nothing else. */
static void show_problem(Session *session, const RtError *problem, MessageKind kind) {
    if (has_problem(session, MESSAGE_FAILURE) ||
        (kind == MESSAGE_DELAY && has_problem(session, MESSAGE_UNTRACEABLE)))
        return;
    if (!has_problem(session, kind)) log_say(problem->message);
    session->problem = *problem;
    session->problem_kind = kind;
    if (kind == MESSAGE_FAILURE) session->is_running = false;
    run_pause(&session->before, false);
}

static void end_problem(Session *session, MessageKind kind) {
    if (!has_problem(session, kind)) return;
    session->problem.message[0] = '\0';
    run_pause(&session->before, true);
}

void session_reload(Session *session) {
    if (session->is_fresh)
        session->before = session->newest;
    else
        run_end(&session->newest, &session->dying);
    session->newest = (Run){0};
    run_pause(&session->before, true);
    watch_clear(&session->watch);
    if (session->script->path)
        watch_add(&session->watch, (WatchedFile[]){watched_file(session->script->path, false)});
    session->is_running = true;
    session->is_fresh = false;
    session->problem.message[0] = '\0';
    session->log = (Log){0};
    session->log_told = 0;
    malloc_trim(0); /* or the run would inherit the room of earlier pictures, and keep it */
    session->runs++;
    session->version++;
    RtError error;
    if (!run_start(&session->newest, session->script, session->options, &session->controls, &error))
        show_problem(session, &error, MESSAGE_FAILURE);
}

void session_steer(Session *session) {
    run_steer(&session->newest, &session->controls);
    run_steer(&session->before, &session->controls);
    session->controls.wants_focus = false;
    session->version++;
}

static void hear_picture(Session *session, const Status *status, RtImage *picture) {
    rt_image_release(session->picture);
    session->picture = rt_image_retain(picture);
    session->status = *status;
    session->pictures++;
    if (status->is_done) malloc_trim(0);
    Controls *controls = &session->controls;
    if (status->has_focused) controls->camera = status->camera;
    controls->is_moved = status->has_focused ||
                         (controls->is_moved && controls->script_camera == status->script_camera);
    controls->script_camera = status->script_camera;
}

static void hear_frames(Session *session, int frames, bool is_all) {
    if (is_all || frames > session->frames) session->frames = frames;
    if (is_all && frames > 0 && session->controls.frame > frames) session->controls.frame = frames;
    if (is_all) session->is_running = false;
    end_problem(session, MESSAGE_DELAY);
}

static void hear_newest(Session *session, const Message *message) {
    if (message->kind != MESSAGE_FILE) session_read_output(session); /* which came first */
    switch (message->kind) {
    case MESSAGE_FILE: watch_add(&session->watch, &message->file); return;
    case MESSAGE_FRAMES:
    case MESSAGE_END: hear_frames(session, message->frames, message->kind == MESSAGE_END); return;
    case MESSAGE_FAILURE:
    case MESSAGE_UNTRACEABLE:
    case MESSAGE_DELAY: show_problem(session, &message->problem, message->kind); return;
    case MESSAGE_PICTURE:
        session->is_fresh = true;
        run_end(&session->before, &session->dying);
        end_problem(session, MESSAGE_UNTRACEABLE);
    }
}

static void hear_of_break(Session *session, Run *run) {
    RtError cause;
    session_read_output(session);
    run_end_broken(run, &cause);
    if (run == &session->newest) show_problem(session, &cause, MESSAGE_FAILURE);
    session->version++;
}

/* The run before may still be in its script. Of that, only the picture matters now. */
void session_hear(Session *session, Run *run) {
    Inbox *inbox = &run->inbox;
    InboxState state = inbox_fill(inbox, run->messages);
    if (state == INBOX_BROKEN) hear_of_break(session, run);
    if (state != INBOX_WHOLE) return;
    if (inbox->picture) hear_picture(session, &inbox->message.status, inbox->picture);
    if (run == &session->newest) hear_newest(session, &inbox->message);
    session->version += inbox->message.kind != MESSAGE_FILE;
    inbox_clear(inbox);
}

void session_read_output(Session *session) {
    if (session->newest.id) log_read(&session->log, session->newest.output);
}

/* Rarely enough that a script which prints without end does not keep the page busy. */
static void tell_of_log(Session *session) {
    if (session->log_told == session->log.total || clock_seconds() < session->log_told_at + 0.1)
        return;
    session->log_told = session->log.total;
    session->log_told_at = clock_seconds();
    session->version++;
}

void session_look_around(Session *session) {
    if (watch_has_change(&session->watch)) session_reload(session);
    if (session->newest.lacks_controls) run_steer(&session->newest, &session->controls);
    if (session->before.lacks_controls) run_steer(&session->before, &session->controls);
    tell_of_log(session);
    runs_reap(&session->dying, false);
}
