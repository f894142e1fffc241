#include "render/revisions.h"
#include "base/memory.h"
#include "render/aovs.h"

static bool prefilters_guides(const RtFrame *frame) {
    return frame->denoise && guides_are_noisy(frame);
}

#define DRAWS(what) "another version of rtlua made it, which draws " what " differently"

/* A test may say yes too often, which costs a frame. A no too many mixes two looks in one video. */
static const struct {
    bool (*touches)(const RtFrame *frame);
    const char *explanation;
} REVISIONS[] = {
    /* 0.2.0 */
    {prefilters_guides, DRAWS("denoised glass, cut-outs, fog and blur")},
};

_Static_assert(COUNT_OF(REVISIONS) <= 32, "a bit for each");

uint32_t revisions_of(const RtFrame *frame) {
    uint32_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(REVISIONS); i++)
        bits |= (uint32_t)REVISIONS[i].touches(frame) << i;
    return bits;
}

const char *revisions_explain(uint32_t bits) {
    size_t first = (size_t)__builtin_ctz(bits);
    return first < COUNT_OF(REVISIONS) ? REVISIONS[first].explanation : DRAWS("this scene");
}
