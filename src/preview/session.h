/* All that the page shows, and the runs of the script that it comes from. */
#pragma once

#include "preview/run.h"

enum { LOG_SIZE = 4096 };

typedef struct {
    const Script *script;
    const RunOptions *options;
    Watch watch;
    Controls controls;
    bool has_exposure; /* of the viewer's, in place of the script's */
    double exposure;

    /* The run before stays until the newest has a picture, so the last good scene can still be
     * looked at. It is paused while the newest is on its way. */
    Run newest, before;
    bool is_running, is_delayed; /* the newest's script; with the second, `problem` says where */
    RtError problem;             /* or empty */
    char log[LOG_SIZE];          /* the end of what the newest has printed */
    int frames;

    RtImage *picture; /* may be NULL */
    Status status;
    bool is_fresh; /* it comes from the newest run */

    unsigned runs, pictures, version; /* each counts up; the last at any change */
} Session;

Session session_new(const Script *script, const RunOptions *options);
void session_free(Session *session);
void session_reload(Session *session);

/* After a change of the controls. */
void session_steer(Session *session);

/* Whether the run before is tracing, so that its messages must be read. */
static inline bool session_hears_before(const Session *session) {
    return session->before.id && session->problem.message[0];
}

/* For a run that has a message, or has printed something. */
void session_hear(Session *session, Run *run);
void session_read_output(Session *session);
