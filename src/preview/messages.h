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

typedef enum {
    MESSAGE_FILE,    /* a WatchedFile */
    MESSAGE_FRAMES,  /* an int: how many the script has made so far */
    MESSAGE_END,     /* the same, when it has ended well */
    MESSAGE_FAILURE, /* an RtError */
    MESSAGE_DELAY,   /* an RtError, which says where the script is still busy */
    MESSAGE_PICTURE, /* a Status, and then the pixels */
} MessageKind;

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

/* The run's ends of the pipes. */
enum { CONTROLS_FD = 3, MESSAGES_FD };

/* Any thread of the run may send. `picture` may be NULL. */
void message_send(MessageKind kind, const void *body, size_t size, const RtImage *picture);

/* False if the pipe ends first. */
bool read_whole(int fd, void *bytes, size_t size);
