/* All that the page shows, and the runs of the script that it comes from. */
#pragma once

#include "preview/log.h"
#include "preview/run.h"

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
    List dying;
    bool is_running; /* the newest's script */
    RtError problem; /* or empty */
    MessageKind problem_kind;
    int frames;

    Log log;
    size_t log_told; /* its total at the last version that it caused */
    double log_told_at;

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

/* What no event sets off, such as a look at the files. It is due every few milliseconds. */
void session_look_around(Session *session);
