/* One call of render(), or of :save for the next frame of a sequence. */
#pragma once

#include "frames/options.h"
#include "rtlua/rtlua.h"

enum { MAX_OUTPUTS = 16 };

typedef struct {
    /* It has 0 samples if none were asked for. Its size is not read: the next three are. */
    RtFrame frame;
    int width, height;   /* 0 if not given */
    double aspect_ratio; /* likewise */
    RtDisplay display;
    double fps;                       /* 0 if not given */
    const char *outputs[MAX_OUTPUTS]; /* "-" is standard output */
    int output_count;                 /* 0 for the default output */
    bool is_step;                     /* no frame but a step of the script, which writes no file */
    bool is_saved;                    /* its picture is there already */
    double called_at;                 /* by clock_seconds() */
} RenderRequest;

/* What `animate` or `turntable` says of the next call. */
typedef struct {
    int frames_to_follow;    /* or -1 if not known */
    bool has_default_output; /* so its name is the helper's, and not the script's */
} Forecast;

#define NO_FORECAST ((Forecast){.frames_to_follow = -1})

/* The frame to trace: the script's settings, with the user's over them. */
bool request_frame(RtFrame *frame, const RenderRequest *request, const RunOptions *options,
                   RtError *error);
