/* Counts a script's frames, and decides which files each one makes. */
#pragma once

#include "frames/detours.h"
#include "frames/frame_store.h"
#include "frames/name_set.h"
#include "frames/names.h"
#include "frames/request.h"

/* The frames that have the same output. */
typedef struct Sequence {
    char *key;    /* from sequence_name() */
    char *output; /* of its first frame */
    char *latest; /* the output of its last frame so far */
    OutputKind kind;
    Naming naming;
    int count;        /* of the script's frames so far, made or not */
    int traced, kept; /* by this run, and from an earlier one */
    int tiled;        /* of which this run has made only its tile */
    struct {
        int width, height;
        double fps;
        int quality;
        bool has_alpha;
        FrameStore store;
        char *file;     /* that this run has written, which may be another than `output` */
        int promised;   /* the count at which a helper's loop will end, or 0 */
        size_t encoded; /* the length of the video that this run has written */
        int old_copy;   /* the number of the copy of the video that it replaced, or 0 */
    } video;
    struct {
        struct Sequence *still; /* that counts this video's only frame so far, or NULL */
        char *file;             /* once this run has made it */
        Record record;
        bool is_kept;
    } first; /* see first_frame.h */
    struct Sequence *next;
} Sequence;

/* All zeros is empty. */
typedef struct {
    Sequence *first, *last;
    void *by_key;
    NameSet stills; /* that a frame has claimed */
    char *replaced; /* the key of the script's sequence that -o stands in for */
} Sequences;

typedef struct {
    Sequence *sequence;
    Name file;             /* its usual name, after which its checkpoint and passes are named */
    Name place;            /* where it is written, once that is chosen */
    bool is_flattened;     /* a transparent frame of a video that has no alpha */
    Sequence *video_to_be; /* if it is a still that a second frame would make one */
} Target;

typedef struct {
    Target targets[MAX_OUTPUTS];
    int count;
    const Target *lead; /* whose sequence gives the frame its number */
    bool taken;         /* by this run's selection */
    bool is_tiled;      /* which then makes only one tile of it */
} Plan;

/* Counts the request as the next frame of each of its outputs. */
bool sequences_plan(Sequences *sequences, Plan *plan, const RenderRequest *request,
                    const RtFrame *frame, const RunOptions *options, Forecast forecast,
                    RtError *error);
void sequences_free(Sequences *sequences);

static inline int *tally_of(Sequence *sequence, bool is_kept) {
    return is_kept ? &sequence->kept : &sequence->traced;
}

/* The frames that go into its video. */
static inline size_t video_length(const Sequence *sequence) {
    return sequence->video.store.frames.count;
}

/* A picture that is, so far, no part of a series. */
static inline bool is_plain_still(const Sequence *sequence) {
    return sequence->kind == OUTPUT_STILL && sequence->count == 1;
}
