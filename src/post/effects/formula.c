/* A formula of each pixel, run by the kernel. A pixel's light and its exact colour each go through
 * it alone, so that they can still be told apart afterwards. */
#include "scene/formula/formula.h"
#include "device/device.h"
#include "post/effects/steps.h"

enum { AT_A_TIME = 256 };

/* A smaller share of a pixel is rounding, and its colour unknown. */
#define LEAST_SHARE 1e-5F

typedef struct {
    RtImage *image;
    const FlatTape *tape;
    const Kernel *kernel;
    const RtEffectOptions *options;
} Recoloring;

/* Whether a pixel's light has a share of it, and so a colour of its own. A glow on a backdrop has
 * none, so there the whole pixel goes through the formula, and its light is what is not exact. */
static bool has_own_share(Float4 light) {
    return light[3] > LEAST_SHARE && brightest_channel(light) <= light[3];
}

static void recolor_run(const Recoloring *job, int x, int y, uint32_t count, void *workspace) {
    const RtEffectOptions *frame = job->options;
    size_t first = image_index(job->image, x, y);
    RtPixel *pixels = &job->image->pixels[first],
            *exact = job->image->exact ? &job->image->exact->pixels[first] : NULL;
    Float4 lights[AT_A_TIME], exacts[AT_A_TIME];
    bool is_parted[AT_A_TIME] = {0};
    for (uint32_t i = 0; i < count; i++) {
        lights[i] = load_pixel(&pixels[i]);
        if (!exact) continue;
        exacts[i] = load_pixel(&exact[i]);
        is_parted[i] = has_own_share(lights[i] - exacts[i]);
        if (is_parted[i]) lights[i] -= exacts[i];
    }
    ColorRow row = {lights, count, ((float)(frame->x + x) + 0.5F) / (float)frame->width,
                    1 / (float)frame->width,
                    1 - ((float)(frame->y + y) + 0.5F) / (float)frame->height};
    job->kernel->recolor(job->tape, workspace, row);
    row.colors = exacts;
    if (exact) job->kernel->recolor(job->tape, workspace, row);
    for (uint32_t i = 0; i < count; i++) {
        store_pixel(&pixels[i],
                    with_alpha(is_parted[i] ? lights[i] + exacts[i] : lights[i], pixels[i].a));
        if (exact) store_pixel(&exact[i], exacts[i]);
    }
}

static bool recolor_row(void *context, size_t y, void *workspace) {
    const Recoloring *job = context;
    for (int x = 0, left = job->image->width; left > 0; x += AT_A_TIME, left -= AT_A_TIME)
        recolor_run(job, x, (int)y, (uint32_t)(left < AT_A_TIME ? left : AT_A_TIME), workspace);
    return true;
}

bool apply_formula(RtImage *image, const RtFormula *formula, const RtEffectOptions *options,
                   RtError *error) {
    static const FlatGeometry nothing = {.root = NO_SHAPE};
    Device device;
    if (!device_open(&device, options->threads, error)) return false;
    bool ok = device_prepare(&device, &(FlatWorld){.top = &nothing}, error);
    if (ok)
        device_run(&device, (size_t)image->height, recolor_row,
                   &(Recoloring){image, &formula->tape, device.kernel, options});
    device_close(&device);
    return ok;
}
