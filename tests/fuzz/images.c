/* Any bytes are an error, or an image with no NaN and an alpha from 0 to 1. */
#include "fuzz.h"
#include "rtlua/rtlua.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    RtError error = {""};
    RtImage *image = rt_image_load(file_with(bytes, size), false, &error);
    if (!image && !error.message[0]) abort();
    for (int x = 0; image && x < rt_image_width(image); x++) {
        RtPixel pixel = rt_image_pixels(image)[x];
        if (isnan(pixel.r) || isnan(pixel.g) || isnan(pixel.b) || !(pixel.a >= 0 && pixel.a <= 1))
            abort();
    }
    rt_image_release(image);
    return 0;
}
