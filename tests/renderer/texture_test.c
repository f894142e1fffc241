/* Textures of one file or image share its pixels, for as long as it does not change. */
#include "base/file_version.h"
#include "base/parallel.h"
#include "renderer_suite.h"
#include <string.h>
#include <unistd.h>

static RtError error;
static RtTextureCache *cache;
static char path[] = "/tmp/texture-XXXXXX";

static double red_of(const RtTexture *texture) {
    RtVec3 color;
    return texture && rt_texture_color(texture, (double[RT_INPUTS]){0}, &color, &(RtError){{0}})
               ? color.x
               : -1;
}

static void make_file(void) {
    strcpy(path, "/tmp/texture-XXXXXX");
    ck_assert_int_eq(close(mkstemp(path)), 0);
    write_file(path, "P3 1 1 1 1 0 0\n");
}

START_TEST(a_file_is_held_once_until_it_changes) {
    cache = rt_texture_cache_new(&error);
    make_file();
    RtTexture *first = rt_cached_file_texture(cache, path, &error),
              *second = rt_cached_file_texture(cache, path, &error);
    ck_assert(rt_texture_bytes(first) == 4 && rt_texture_bytes(second) == 0);
    rt_texture_release(first);
    write_file(path, "P3 1 1 1 0 1 0\n");
    RtTexture *changed = rt_cached_file_texture(cache, path, &error);
    ck_assert(red_of(second) == 1 && red_of(changed) == 0);
    rt_texture_release(second);
    rt_texture_release(changed);
    RtTexture *anew = rt_cached_file_texture(cache, path, &error);
    ck_assert_uint_eq(rt_texture_bytes(anew), 4);
    unlink(path);
    ck_assert_ptr_null(rt_cached_file_texture(cache, path, &error));
    rt_texture_cache_release(cache);
    rt_texture_release(anew);
}
END_TEST

START_TEST(a_change_within_one_tick_is_seen) {
    make_file();
    FileVersion version = file_version(path);
    file_version_seal(&version, path);
    ck_assert(file_version_holds(&version, path));
    version.is_settled = false; /* however long this has taken */
    write_file(path, "P3 1 1 1 0 1 0\n");
    version.status = file_version(path).status;
    ck_assert(!file_version_holds(&version, path));
    unlink(path);
}
END_TEST

START_TEST(an_image_is_held_once_until_it_changes) {
    cache = rt_texture_cache_new(&error);
    RtImage *image = rt_image_new(2, 1, &error), *upright = rt_image_new(1, 2, &error);
    RtTexture *textures[4] = {rt_cached_image_texture(cache, image, &error)};
    textures[1] = rt_cached_image_texture(cache, image, &error);
    textures[2] = rt_cached_image_texture(cache, upright, &error);
    rt_image_pixels(image)->r = 1;
    textures[3] = rt_cached_image_texture(cache, image, &error);
    for (int i = 0; i < 4; i++) {
        ck_assert_uint_eq(rt_texture_bytes(textures[i]), i == 1 ? 0 : 2 * sizeof(RtPixel));
        ck_assert(red_of(textures[i]) == (i == 3));
    }
    for (int i = 0; i < 4; i++) rt_texture_release(textures[i]);
    rt_image_release(image);
    rt_image_release(upright);
    rt_texture_cache_release(cache);
}
END_TEST

static bool use_file(void *unused, size_t index, int worker) {
    (void)unused;
    (void)index;
    (void)worker;
    RtTexture *texture = rt_cached_file_texture(cache, path, &(RtError){{0}});
    bool is_red = red_of(texture) == 1;
    rt_texture_release(texture);
    return is_red;
}

START_TEST(threads_may_load_and_release_one_file) {
    make_file();
    cache = rt_texture_cache_new(&error);
    ck_assert_uint_eq(parallel_for(4, 4000, use_file, NULL), 4000);
    rt_texture_cache_release(cache);
    unlink(path);
}
END_TEST

void add_texture_tests(TCase *tests) {
    tcase_add_test(tests, a_file_is_held_once_until_it_changes);
    tcase_add_test(tests, a_change_within_one_tick_is_seen);
    tcase_add_test(tests, an_image_is_held_once_until_it_changes);
    tcase_add_test(tests, threads_may_load_and_release_one_file);
}
