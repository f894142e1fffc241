/* From the checkpoints of tiles to the film of the whole picture. */
#include "base/error.h"
#include "render/checkpoint.h"
#include "render/fingerprint.h"
#include "render/renderer.h"

/* Under `time`, it may have stopped anywhere once each pixel had a sample. */
static bool check_finished(const Film *tile, RtError *error) {
    return film_finished(tile) || (tile->has_time_limit && tile->samples_done > 0) ||
           FAIL(error, "it is not finished");
}

bool rt_renderer_join(RtRenderer *renderer, int tile, int tiles, const char *path, RtError *error) {
    if (renderer->film.window.tiles > 1) return FAIL(error, "the frame is itself a tile");
    if (!check_range("tiles", tiles, 1, RT_MAX_TILES, error) ||
        !check_range("tile", tile, 0, tiles - 1, error))
        return false;
    RtFingerprint fingerprint = fingerprint_of_tile(renderer->fingerprint, tile, tiles);
    Film film;
    bool ok = film_open_tile(&film, &renderer->film, tile, tiles, error) &&
              checkpoint_load(&film, &fingerprint, path, error) && check_finished(&film, error);
    if (ok) film_join(&renderer->film, &film);
    film_close(&film);
    return ok;
}
