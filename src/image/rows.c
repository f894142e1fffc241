#include "image/rows.h"
#include "base/parallel.h"

/* Enough to be worth a thread's while. */
enum { BAND_PIXELS = 1 << 15 };

typedef struct {
    int height, band_rows;
    RowJob *job;
    const void *context;
} Rows;

int image_threads(int threads) { return threads > 0 ? threads : usable_cores(); }

static bool do_band(void *context, size_t band, int worker) {
    const Rows *rows = context;
    int top = (int)band * rows->band_rows;
    for (int y = top; y < top + rows->band_rows && y < rows->height; y++)
        rows->job(rows->context, y, worker);
    return true;
}

void for_each_row(const RtImage *image, int threads, RowJob *job, const void *context) {
    Rows rows = {image->height, 1 + BAND_PIXELS / image->width, job, context};
    size_t bands = (size_t)((rows.height - 1) / rows.band_rows) + 1;
    parallel_for(bands > 1 ? image_threads(threads) : 1, bands, do_band, &rows);
}
