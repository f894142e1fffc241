#include "image/bands.h"
#include "base/memory.h"
#include "base/parallel.h"
#include <stdlib.h>

enum { PIXELS_FOR_A_THREAD = 1 << 15, FEWEST_ROWS = 16 };

/* So many for each thread are held at a time. */
enum { BANDS_IN_A_ROUND = 16 };

typedef struct {
    Band band;
    bool is_encoded;
    RtError error;
} Slot;

typedef struct {
    const BandEncoder *encoder;
    Slot *slots;
} Round;

static int smaller(int a, int b) { return a < b ? a : b; }

static int rows_in_band(const BandEncoder *encoder) {
    if (encoder->rows) return encoder->rows;
    return FEWEST_ROWS * (1 + PIXELS_FOR_A_THREAD / FEWEST_ROWS / (encoder->image->width + 1));
}

static int threads_for(const BandEncoder *encoder) {
    int useful = (int)(image_area(encoder->image) / PIXELS_FOR_A_THREAD);
    if (useful <= 1) return 1;
    return smaller(useful, encoder->threads ? encoder->threads : usable_cores());
}

static bool encode_one(void *context, size_t index, int worker) {
    (void)worker;
    const Round *round = context;
    Slot *slot = &round->slots[index];
    slot->is_encoded = round->encoder->encode(round->encoder->context, &slot->band, &slot->error);
    return slot->is_encoded;
}

static bool write_one(const BandEncoder *encoder, const Slot *slot, RtError *error) {
    if (!slot->is_encoded) return FAIL(error, "%s", slot->error.message);
    if (encoder->write) return encoder->write(encoder->context, &slot->band, error);
    if (encoder->stream) fwrite(slot->band.bytes, 1, slot->band.size, encoder->stream);
    return true;
}

bool encode_in_bands(const BandEncoder *encoder, RtError *error) {
    int height = encoder->image->height, rows = rows_in_band(encoder);
    int threads = threads_for(encoder), most = BANDS_IN_A_ROUND * threads;
    Slot *slots = allocate((size_t)most, sizeof *slots, error);
    bool ok = slots != NULL;
    for (int top = 0; ok && top < height;) {
        int count = 0;
        for (; count < most && top < height; top += rows)
            slots[count++] = (Slot){.band = {.top = top, .rows = smaller(rows, height - top)}};
        parallel_for(threads, (size_t)count, encode_one, &(Round){encoder, slots});
        for (int i = 0; i < count; i++) {
            ok = ok && write_one(encoder, &slots[i], error);
            free(slots[i].band.bytes);
        }
    }
    free(slots);
    return ok;
}
