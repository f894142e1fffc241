#include "image/webp_video.h"
#include "base/memory.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <webp/mux.h>

enum { MAX_FPS = 90 /* browsers slow down frames of 10 ms or less */ };

/* The caller frees it. */
static uint8_t *read_whole(const char *path, size_t *size, RtError *error) {
    FILE *stream = fopen(path, "rbe");
    struct stat status;
    uint8_t *bytes = NULL;
    if (!stream || fstat(fileno(stream), &status))
        error_set(error, "cannot read '%s': %s", path, strerror(errno));
    else if ((bytes = allocate((size_t)status.st_size, 1, error)))
        *size = fread(bytes, 1, (size_t)status.st_size, stream);
    if (stream) fclose(stream);
    return bytes;
}

/* It replaces the frame before, which would otherwise show through its clear parts. */
static bool add_frame(WebPMux *mux, const char *path, int milliseconds, RtError *error) {
    size_t size = 0;
    uint8_t *bytes = read_whole(path, &size, error);
    if (!bytes) return false;
    WebPMuxFrameInfo frame = {.bitstream = {bytes, size},
                              .duration = milliseconds,
                              .id = WEBP_CHUNK_ANMF,
                              .dispose_method = WEBP_MUX_DISPOSE_NONE,
                              .blend_method = WEBP_MUX_NO_BLEND};
    WebPMuxError status = WebPMuxPushFrame(mux, &frame, true);
    free(bytes);
    if (status == WEBP_MUX_MEMORY_ERROR) return FAIL(error, "out of memory");
    return status == WEBP_MUX_OK || FAIL(error, "'%s' is not a WebP", path);
}

/* Rounded for each frame's start and not for its length, so the errors do not add up. */
static double start_in_milliseconds(const RtVideo *video, size_t frame) {
    return round(1000 * fmin((double)frame, (double)video->frame_count) / video->fps);
}

static bool add_frames(WebPMux *mux, const RtVideo *video, RtError *error) {
    size_t step = (size_t)ceil(video->fps / MAX_FPS);
    for (size_t i = 0; i < video->frame_count; i += step) {
        if (video->progress &&
            !video->progress(video->context, (double)i / (double)video->frame_count))
            return FAIL(error, "interrupted");
        double length = start_in_milliseconds(video, i + step) - start_in_milliseconds(video, i);
        if (!add_frame(mux, video->frame_path(video->context, i), (int)fmin(length, (1 << 24) - 1),
                       error))
            return false;
    }
    return true;
}

static bool write_whole(const WebPData *data, const char *path, RtError *error) {
    FILE *stream = fopen(path, "wbe");
    bool ok = stream && fwrite(data->bytes, 1, data->size, stream) == data->size;
    if (stream && fclose(stream)) ok = false;
    return ok || FAIL(error, "%s", strerror(errno));
}

bool rt_is_animated_webp(const char *path) {
    uint8_t header[21];
    FILE *stream = fopen(path, "rbe");
    bool is_read = stream && fread(header, sizeof header, 1, stream) == 1;
    if (stream) fclose(stream);
    return is_read && memcmp(header + 8, "WEBPVP8X", 8) == 0 && header[20] & ANIMATION_FLAG;
}

bool encode_webp(const RtVideo *video, const char *output, RtError *error) {
    static const WebPMuxAnimParams FOR_EVER = {.bgcolor = 0, .loop_count = 0};
    WebPMux *mux = WebPMuxNew();
    WebPData data = {0};
    bool ok =
        ((mux && WebPMuxSetAnimationParams(mux, &FOR_EVER) == WEBP_MUX_OK) ||
         FAIL(error, "out of memory")) &&
        add_frames(mux, video, error) &&
        (WebPMuxAssemble(mux, &data) == WEBP_MUX_OK || FAIL(error, "it is too large for a WebP")) &&
        write_whole(&data, output, error);
    WebPDataClear(&data);
    WebPMuxDelete(mux);
    return ok;
}
