/* WebP, lossy or lossless. An animation gives its first frame. */
#include "base/memory.h"
#include "image/exif.h"
#include "image/formats.h"
#include <math.h>
#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>

#define DAMAGED "the WebP is damaged"

/* Empty if the file has none. */
static Bytes find_chunk(const WebPDemuxer *webp, const char *name) {
    WebPChunkIterator found;
    if (!WebPDemuxGetChunk(webp, name, 1, &found)) return (Bytes){0};
    Bytes chunk = {found.chunk.bytes, found.chunk.size};
    WebPDemuxReleaseChunkIterator(&found);
    return chunk;
}

static Orientation orientation_of(const WebPDemuxer *webp) {
    Bytes exif = find_chunk(webp, "EXIF");
    if (bytes_match(&exif, "Exif")) bytes_take(&exif, 2); /* some writers keep JPEG's prefix */
    return exif_orientation(exif);
}

/* The frame may be a part of the canvas, whose rest stays clear. */
static bool decode_frame(const WebPIterator *frame, int width, uint8_t *rgba, RtError *error) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) return FAIL(error, "libwebp is of another version");
    size_t stride = 4 * (size_t)width;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA.rgba =
        rgba + (size_t)frame->y_offset * stride + 4 * (size_t)frame->x_offset;
    config.output.u.RGBA.stride = (int)stride;
    config.output.u.RGBA.size = (size_t)(frame->height - 1) * stride + 4 * (size_t)frame->width;
    VP8StatusCode status = WebPDecode(frame->fragment.bytes, frame->fragment.size, &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY) return FAIL(error, "out of memory");
    return status == VP8_STATUS_OK || FAIL(error, DAMAGED);
}

static bool decode(const WebPDemuxer *webp, Canvas *canvas, RtError *error) {
    int width = (int)WebPDemuxGetI(webp, WEBP_FF_CANVAS_WIDTH),
        height = (int)WebPDemuxGetI(webp, WEBP_FF_CANVAS_HEIGHT);
    /* A picture of one colour takes no bits for its pixels. */
    if (!canvas_check_size(width, height, HUGE_VAL, error)) return false;
    WebPIterator frame;
    if (!WebPDemuxGetFrame(webp, 1, &frame)) return FAIL(error, DAMAGED);
    Bytes profile = find_chunk(webp, "ICCP");
    uint8_t *rgba = allocate((size_t)width * (size_t)height, 4, error);
    bool ok = rgba && decode_frame(&frame, width, rgba, error) &&
              canvas_open(canvas, width, height, orientation_of(webp), error) &&
              (!profile.size || icc_keep(&canvas->profile, &profile, 1, error));
    if (ok) canvas_paint(canvas, rgba, false);
    free(rgba);
    WebPDemuxReleaseIterator(&frame);
    return ok;
}

bool read_webp(ImageFile file, Canvas *canvas, RtError *error) {
    if (unsigned_at(file.bytes.at + 4, 4, false) > file.bytes.size - 8)
        return FAIL(error, CUT_SHORT);
    WebPDemuxer *webp = WebPDemux(&(WebPData){file.bytes.at, file.bytes.size});
    bool ok = webp ? decode(webp, canvas, error) : FAIL(error, DAMAGED);
    WebPDemuxDelete(webp);
    return ok;
}
