/* Loading files that TurboJPEG and OpenEXR write, and damaged files of every format. The script
 * tests build the other files byte by byte. */
#include "core_suite.h"
#include "image/load.h"
#include <ImfCRgbaFile.h>
#include <sys/mman.h>
#include <turbojpeg.h>
#include <unistd.h>

enum { WIDTH = 22, HEIGHT = 18, AREA = WIDTH * HEIGHT, LEFT = -6, TOP = 10 };
enum { CODECS = IMF_DWAB_COMPRESSION + 1 };

/* In memory, because the tests rewrite it thousands of times. */
typedef struct {
    int descriptor;
    char path[32];
} File;

static File file_new(void) {
    File file = {.descriptor = memfd_create("image", 0)};
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

static void put(const File *file, const void *bytes, size_t size, size_t offset) {
    ck_assert_int_eq(pwrite(file->descriptor, bytes, size, (off_t)offset), size);
}

/* Smooth, so that lossy codecs keep it, and exact as halves. */
static RtPixel ramp(int index) {
    int x = index % WIDTH, y = index / WIDTH;
    return (RtPixel){0.5F + (float)x / 128, 0.25F + (float)y / 128, 0.375F, y < 8 ? 1 : 0.5F};
}

static File jpeg_file(int format, int subsampling, int flags) {
    unsigned char pixels[AREA][4] = {0}, *bytes = NULL;
    for (int i = 0; i < AREA; i++) {
        pixels[i][0] = (unsigned char)lroundf(255 * ramp(i).r);
        pixels[i][1] = (unsigned char)lroundf(255 * ramp(i).g);
        pixels[i][2] = (unsigned char)lroundf(255 * ramp(i).b);
    }
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    ck_assert(!tjCompress2(encoder, pixels[0], WIDTH, 0, HEIGHT, format, &bytes, &size, subsampling,
                           100, flags));
    File file = file_new();
    put(&file, bytes, size, 0);
    tjFree(bytes);
    tjDestroy(encoder);
    return file;
}

static File exr_file(int codec, int channels, bool tiled) {
    /* The window's place in a larger picture, so that its origin is a valid address. */
    static ImfRgba picture[TOP + HEIGHT][WIDTH];
    for (int i = 0; i < AREA; i++) {
        RtPixel p = ramp(i);
        float alpha = channels & IMF_WRITE_A ? p.a : 1;
        ImfHalf h[4];
        ImfFloatToHalfArray(4, (float[]){p.r * alpha, p.g * alpha, p.b * alpha, alpha}, h);
        picture[TOP + i / WIDTH][i % WIDTH] = (ImfRgba){h[0], h[1], h[2], h[3]};
    }
    File file = file_new();
    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDataWindow(header, LEFT, TOP, LEFT + WIDTH - 1, TOP + HEIGHT - 1);
    ImfHeaderSetCompression(header, codec);
    if (tiled) {
        ImfTiledOutputFile *out =
            ImfOpenTiledOutputFile(file.path, header, channels, 16, 12, IMF_ONE_LEVEL, 0);
        ck_assert(out && ImfTiledOutputSetFrameBuffer(out, &picture[0][-LEFT], 1, WIDTH) &&
                  ImfTiledOutputWriteTiles(out, 0, 1, 0, 1, 0, 0) && ImfCloseTiledOutputFile(out));
    } else {
        ImfOutputFile *out = ImfOpenOutputFile(file.path, header, channels);
        ck_assert(out && ImfOutputSetFrameBuffer(out, &picture[0][-LEFT], 1, WIDTH) &&
                  ImfOutputWritePixels(out, HEIGHT) && ImfCloseOutputFile(out));
    }
    ImfDeleteHeader(header);
    return file;
}

static File own_file(const char *extension) {
    RtImage *image = rt_image_new(WIDTH, HEIGHT, &unexpected);
    for (int i = 0; i < AREA; i++) rt_image_pixels(image)[i] = ramp(i);
    char path[64], bytes[1 << 14];
    snprintf(path, sizeof path, "load_test_%d%s", getpid(), extension);
    ck_assert_msg(rt_image_save(image, path, &(RtDisplay){0}, &unexpected), "%s",
                  unexpected.message);
    rt_image_release(image);
    File file = file_new();
    FILE *stream = fopen(path, "rb");
    put(&file, bytes, fread(bytes, 1, sizeof bytes, stream), 0);
    fclose(stream);
    unlink(path);
    return file;
}

typedef struct {
    RtVec3 grey; /* the weights that made the file grey, or zero for colour */
    bool has_alpha, is_encoded;
    double tolerance;
} Expected;

static void assert_ramp(File file, Expected expected) {
    Encoding encoding = {.is_encoded = !expected.is_encoded};
    RtImage *image = image_read(file.path, &encoding, &unexpected);
    ck_assert_msg(image, "%s", unexpected.message);
    ck_assert(encoding.is_encoded == expected.is_encoded);
    ck_assert(image->width == WIDTH && image->height == HEIGHT);
    for (int i = 0; i < AREA; i++) {
        RtVec3 color = rt_vec3(ramp(i).r, ramp(i).g, ramp(i).b);
        double grey = rt_dot(color, expected.grey);
        if (grey > 0) color = rt_vec3(grey, grey, grey);
        ck_assert_double_le(difference(pixel_color(image, i), color), expected.tolerance);
        ck_assert_float_eq(image->pixels[i].a, expected.has_alpha ? ramp(i).a : 1);
    }
    rt_image_release(image);
}

START_TEST(jpegs_load_baseline_or_progressive) {
    int flags = _i ? TJFLAG_PROGRESSIVE : 0;
    Expected expected = {.is_encoded = true, .tolerance = 3.0 / 255};
    assert_ramp(jpeg_file(TJPF_RGBX, TJSAMP_444, flags), expected);
    assert_ramp(jpeg_file(TJPF_RGBX, TJSAMP_420, flags), expected);
    expected.grey = rt_vec3(0.299, 0.587, 0.114);
    assert_ramp(jpeg_file(TJPF_RGBX, TJSAMP_GRAY, flags), expected);
}
END_TEST

START_TEST(a_cmyk_jpeg_is_refused) {
    File file = jpeg_file(TJPF_CMYK, TJSAMP_444, 0);
    RtError error;
    ck_assert(!rt_image_load(file.path, false, &error) && strstr(error.message, "CMYK"));
}
END_TEST

START_TEST(every_exr_codec_loads) {
    int codec = _i / 2;
    bool tiled = _i % 2;
    double tolerance = codec >= IMF_B44_COMPRESSION ? 0.015 : 0;
    assert_ramp(exr_file(codec, IMF_WRITE_RGB, tiled), (Expected){.tolerance = tolerance});
    assert_ramp(exr_file(codec, IMF_WRITE_RGBA, tiled),
                (Expected){.has_alpha = true, .tolerance = tolerance});
    assert_ramp(exr_file(codec, IMF_WRITE_Y, tiled),
                (Expected){.grey = {0.2126, 0.7152, 0.0722}, .tolerance = tolerance + 1e-3});
}
END_TEST

START_TEST(an_exr_of_luminance_and_chroma_loads) {
    assert_ramp(exr_file(IMF_ZIP_COMPRESSION, IMF_WRITE_YC, false), (Expected){.tolerance = 0.015});
}
END_TEST

static const char *const EXTENSIONS[] = {".png", ".jpg", ".ppm", ".pfm", ".hdr", ".exr"};
enum { OWN = sizeof EXTENSIONS / sizeof *EXTENSIONS, SAMPLES = OWN + 1 + CODECS };

static File sample_file(int index) {
    if (index < OWN) return own_file(EXTENSIONS[index]);
    if (index == OWN) return jpeg_file(TJPF_RGBX, TJSAMP_420, TJFLAG_PROGRESSIVE);
    return exr_file(index - OWN - 1, IMF_WRITE_RGBA, index % 2);
}

static off_t size_of(const File *file) { return lseek(file->descriptor, 0, SEEK_END); }

START_TEST(every_prefix_of_a_file_is_refused) {
    File file = sample_file(_i);
    /* Text that is cut within its last number, here "165\n", is a valid file. */
    off_t unsure = _i < OWN && strcmp(EXTENSIONS[_i], ".ppm") == 0 ? 3 : 0;
    for (off_t size = size_of(&file) - unsure - 1; size >= 0; size--) {
        RtError error = {""};
        if (ftruncate(file.descriptor, size) || rt_image_load(file.path, false, &error) ||
            !strstr(error.message, file.path) || (size > 3 && !strstr(error.message, "cut short")))
            ck_abort_msg("at %ld bytes: '%s'", (long)size, error.message);
    }
}
END_TEST

static bool is_tame(const RtImage *image) {
    for (size_t i = 0; i < image_area(image); i++) {
        RtPixel p = image->pixels[i];
        if (isnan(p.r) || isnan(p.g) || isnan(p.b) || !(p.a >= 0 && p.a <= 1)) return false;
    }
    return true;
}

/* Most formats have no checksum, so a changed byte may well load. Half the changes hit a header. */
START_TEST(a_changed_byte_gives_a_picture_or_a_message) {
    File file = sample_file(_i);
    uint64_t seed = (uint64_t)_i;
    int refused = 0;
    for (int i = 0; i < 300; i++) {
        double span = fmin((double)size_of(&file), i % 2 ? 400 : INFINITY);
        size_t offset = (size_t)(span * pow(uniform(&seed), 1 + i % 2));
        unsigned char old = 0, new = (unsigned char)(256 * uniform(&seed));
        ck_assert_int_eq(pread(file.descriptor, &old, 1, (off_t)offset), 1);
        put(&file, &new, 1, offset);
        RtError error = {""};
        RtImage *image = rt_image_load(file.path, true, &error);
        ck_assert(image ? is_tame(image) : strstr(error.message, file.path) != NULL);
        refused += !image;
        rt_image_release(image);
        put(&file, &old, 1, offset);
    }
    ck_assert_int_gt(refused, 10);
}
END_TEST

void add_load_tests(TCase *tests) {
    tcase_add_loop_test(tests, jpegs_load_baseline_or_progressive, 0, 2);
    tcase_add_test(tests, a_cmyk_jpeg_is_refused);
    tcase_add_loop_test(tests, every_exr_codec_loads, 0, 2 * CODECS);
    tcase_add_test(tests, an_exr_of_luminance_and_chroma_loads);
    tcase_add_loop_test(tests, every_prefix_of_a_file_is_refused, 0, SAMPLES);
    tcase_add_loop_test(tests, a_changed_byte_gives_a_picture_or_a_message, 0, SAMPLES);
}
