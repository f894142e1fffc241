/* PNG, JPEG and OpenEXR, read back by their libraries. The script tests read the other formats. */
#include "core_suite.h"
#include <ImfCRgbaFile.h>
#include <spng.h>
#include <turbojpeg.h>
#include <unistd.h>

typedef struct {
    unsigned char bytes[4096];
    size_t size;
} File;

static File saved(RtPixel pixel, const char *extension, RtDisplay display) {
    RtImage *image = rt_image_new(2, 1, &unexpected);
    rt_image_pixels(image)[0] = rt_image_pixels(image)[1] = pixel;
    char path[64];
    snprintf(path, sizeof path, "format_test_%d%s", getpid(), extension);
    ck_assert_msg(rt_image_save(image, path, &display, &unexpected), "%s", unexpected.message);
    rt_image_release(image);
    File file;
    FILE *stream = fopen(path, "rb");
    file.size = fread(file.bytes, 1, sizeof file.bytes, stream);
    fclose(stream);
    unlink(path);
    return file;
}

static spng_ctx *decoded(const File *file, unsigned char rgba[8]) {
    spng_ctx *png = spng_ctx_new(0);
    spng_set_png_buffer(png, file->bytes, file->size);
    ck_assert_int_eq(spng_decode_image(png, rgba, 8, SPNG_FMT_RGBA8, 0), 0);
    return png;
}

/* By IEC 61966-2-1, 0.18 encodes as 117.6 and 0.002 as 6.6. */
START_TEST(a_png_is_srgb_and_says_so) {
    File file = saved((RtPixel){0.18F, 0.002F, 7, 0.2F}, ".png", (RtDisplay){0});
    unsigned char rgba[8];
    spng_ctx *png = decoded(&file, rgba);
    ck_assert_mem_eq(rgba, ((unsigned char[]){118, 7, 255, 51}), 4);
    ck_assert_int_eq(spng_get_srgb(png, &(uint8_t){0}), 0);
    spng_ctx_free(png);
}
END_TEST

START_TEST(a_png_with_another_gamma_says_which) {
    File file =
        saved((RtPixel){0.08F, 0.32F, -1, 1}, ".PNG", (RtDisplay){.exposure = 1, .gamma = 2});
    unsigned char rgba[8];
    spng_ctx *png = decoded(&file, rgba);
    ck_assert_mem_eq(rgba, ((unsigned char[]){102, 204, 0, 255}), 4);
    double gamma = 0;
    ck_assert_int_eq(spng_get_gama(png, &gamma), 0);
    ck_assert_double_eq(gamma, 0.5);
    ck_assert_int_eq(spng_get_srgb(png, &(uint8_t){0}), SPNG_ECHUNKAVAIL);
    spng_ctx_free(png);
}
END_TEST

START_TEST(a_jpeg_has_the_same_colours) {
    File file = saved((RtPixel){0.18F, 0.002F, 1, 1}, ".jpg", (RtDisplay){0});
    unsigned char rgb[6];
    tjhandle decoder = tjInitDecompress();
    ck_assert_int_eq(tjDecompress2(decoder, file.bytes, file.size, rgb, 2, 0, 1, TJPF_RGB, 0), 0);
    tjDestroy(decoder);
    ck_assert_double_le(difference(rt_vec3(rgb[0], rgb[1], rgb[2]), rt_vec3(118, 7, 255)), 2);
}
END_TEST

/* Twenty rows are more than one block of ZIP. */
START_TEST(an_exr_is_premultiplied_and_has_alpha_only_if_needed) {
    enum { ROWS = 20 };
    float alpha = _i ? 0.25F : 1;
    RtImage *image = rt_image_new(1, ROWS, &unexpected);
    rt_image_pixels(image)[ROWS - 1] = (RtPixel){8, -2, 0.5F, alpha};
    char path[64], note[RT_MAX_NOTE];
    snprintf(path, sizeof path, "format_test_%d.exr", getpid());
    ck_assert(rt_image_save_noted(image, path, &(RtDisplay){.exposure = 3}, "hello", &unexpected));
    rt_image_release(image);
    ck_assert_msg(rt_image_read_note(path, note, &unexpected), "%s", unexpected.message);
    ck_assert_str_eq(note, "hello");
    ImfInputFile *file = ImfOpenInputFile(path);
    rt_image_drop_hidden_note(path);
    unlink(path);
    ImfRgba rows[ROWS];
    ck_assert(file && ImfInputSetFrameBuffer(file, rows, 1, 1) &&
              ImfInputReadPixels(file, 0, ROWS - 1));
    ck_assert_int_eq(ImfInputChannels(file), _i ? IMF_WRITE_RGBA : IMF_WRITE_RGB);
    ck_assert_int_eq(ImfHeaderCompression(ImfInputHeader(file)), IMF_ZIP_COMPRESSION);
    ImfCloseInputFile(file);
    ck_assert_float_eq(ImfHalfToFloat(rows[ROWS - 1].r), 8 * alpha);
    ck_assert_float_eq(ImfHalfToFloat(rows[ROWS - 1].g), -2 * alpha);
    ck_assert_float_eq(ImfHalfToFloat(rows[ROWS - 1].b), 0.5F * alpha);
    ck_assert_float_eq(ImfHalfToFloat(rows[ROWS - 1].a), alpha);
    ck_assert_float_eq(ImfHalfToFloat(rows[0].r), 0);
}
END_TEST

void add_format_tests(TCase *tests) {
    tcase_add_test(tests, a_png_is_srgb_and_says_so);
    tcase_add_test(tests, a_png_with_another_gamma_says_which);
    tcase_add_test(tests, a_jpeg_has_the_same_colours);
    tcase_add_loop_test(tests, an_exr_is_premultiplied_and_has_alpha_only_if_needed, 0, 2);
}
