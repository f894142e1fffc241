/* Videos, encoded from PNG files by the ffmpeg program; and animated WebP, from WebP files. */
#pragma once

#include "rtlua/error.h"
#include "rtlua/linkage.h"
#include <stdbool.h>
#include <stddef.h>

RT_BEGIN_API

typedef struct {
    const char *path;  /* .mp4, .webm, .mov, .webp or .gif */
    int width, height; /* of every frame */
    double fps;
    size_t frame_count;
    bool has_alpha; /* to keep, if the format can */

    /* The file of a frame, counted from 0. The text need only last until the next call. */
    const char *(*frame_path)(void *context, size_t index);

    /* Called many times a second, with a share from 0 to 1. False cancels. May be NULL. */
    bool (*progress)(void *context, double share_done);
    void *context;
    int quality; /* of an MP4 or WebM, from 1 to 100; 0 is the default */
} RtVideo;

/* Whether the extension is a video's and never a still's, which .webp may be. */
bool rt_is_video(const char *path);
bool rt_video_keeps_alpha(const char *path);

/* ".png" or ".webp": the format that its frames must have. NULL if it cannot be a video. */
const char *rt_video_frame_extension(const char *path);

/* Whether the file is there, and is an animated WebP. */
bool rt_is_animated_webp(const char *path);

/* Whether ffmpeg can encode this format and `path` can be written. Makes its folders, and no file.
 */
bool rt_video_can_save(const char *path, RtError *error);

/* The video appears whole or not at all. */
bool rt_video_save(const RtVideo *video, RtError *error);

RT_END_API
