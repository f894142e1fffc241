/* The input says which bits of a good checkpoint to flip. Its digest is then mended, or nearly all
 * would be turned away at once. Whether it is taken or not, the frame must come to an end. */
#include "base/digest.h"
#include "fuzz.h"
#include "rtlua/rtlua.h"
#include <string.h>

enum { SIDE = 4, HEADER = 64, PIXELS = SIDE * SIDE * sizeof(RtPixel) };

static RtRenderer *renderer;
static RtFrame frame;
static uint8_t good[4096];
static size_t good_size;

static void make_checkpoint(void) {
    RtError error;
    frame = rt_frame_default();
    frame.width = frame.height = SIDE;
    frame.noise = 0.01;
    renderer = rt_renderer_new(1, &error);
    if (!renderer || !rt_renderer_start(renderer, &frame, &error)) abort();
    rt_renderer_run(renderer, 0);
    FILE *stream =
        rt_renderer_save(renderer, "checkpoint", &error) ? fopen("checkpoint", "rb") : NULL;
    if (!stream) abort();
    good_size = fread(good, 1, sizeof good, stream);
    fclose(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!renderer) make_checkpoint();
    uint8_t file[sizeof good];
    for (size_t i = 0; i < good_size; i++) file[i] = good[i] ^ (i < size ? bytes[i] : 0);
    size_t end = good_size - sizeof(Digest);
    Digest digest = digest_bytes(digest_bytes(0, file, HEADER), file + HEADER, PIXELS);
    digest = digest_bytes(digest, file + HEADER + PIXELS, end - HEADER - PIXELS);
    memcpy(file + end, &digest, sizeof digest);
    RtError error;
    if (!rt_renderer_start(renderer, &frame, &error)) abort();
    bool is_taken = rt_renderer_restore(renderer, file_with(file, good_size), &error);
    if ((size == 0 && !is_taken) || !rt_renderer_run(renderer, INFINITY)) abort();
    return 0;
}
