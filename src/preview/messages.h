/* What the server and a run of the script tell each other, through two pipes. */
#pragma once

#include "preview/watch.h"
#include "rtlua/rtlua.h"

enum { THE_PICTURE = -1 };  /* in place of a pass */
enum { AS_IN_SCRIPT = -1 }; /* in place of true or false */

/* From the server: all that the viewer has chosen. */
typedef struct {
    int frame, pass, denoise;
    bool is_moved; /* `camera` replaces the script's, for as long as that is `script_camera` */
    uint64_t script_camera; /* a fingerprint */
    RtCamera camera;
    bool wants_focus;
    int focus_x, focus_y;
} Controls;

typedef struct {
    int frame, pass; /* frame 0 is an image that the script saved */
    int width, height;
    int columns, rows; /* of the pixels, which are fewer while the picture is coarse */
    double samples;
    bool is_done, wants_denoising, is_denoised, is_moved, has_focused;
    uint64_t script_camera;
    RtCamera camera;
    RtDisplay display;
    RtError remark; /* such as why it is black; or empty */
} Status;

typedef enum {
    MESSAGE_FILE,
    MESSAGE_FRAMES,      /* how many the script has made so far */
    MESSAGE_END,         /* the same, when it has ended well */
    MESSAGE_FAILURE,     /* of the script */
    MESSAGE_UNTRACEABLE, /* a problem with the view, which the next picture ends */
    MESSAGE_DELAY,       /* a problem that the next frame ends: the script may be stuck */
    MESSAGE_PICTURE,     /* a status, after which come the pixels */
} MessageKind;

typedef struct {
    MessageKind kind;
    union {
        WatchedFile file;
        int frames;
        RtError problem;
        Status status;
    };
    bool has_exact_layer; /* which comes after the pixels; message_send sets it */
} Message;

/* The run's ends of the pipes. */
enum { CONTROLS_FD = 3, MESSAGES_FD };

enum { MESSAGE_PIPE_BYTES = 1 << 20 };

/* Any thread of the run may send. `picture` is NULL but for MESSAGE_PICTURE. */
void message_send(const Message *message, RtImage *picture);
void problem_send(MessageKind kind, const RtError *problem);

/* Without the server, a run has no purpose. Ends it, with all that it has started. */
_Noreturn void abandon_run(void);

/* A message as far as it has come. The server never waits for the rest, because a run can be paused
 * at any moment. All zeros is empty. */
typedef struct {
    Message message;
    RtImage *picture;
    size_t received;
} Inbox;

typedef enum { INBOX_WAITS, INBOX_WHOLE, INBOX_BROKEN } InboxState;

InboxState inbox_fill(Inbox *inbox, int fd);
void inbox_clear(Inbox *inbox);
