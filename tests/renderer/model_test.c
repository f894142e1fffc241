/* The process in which models are read, and the files that it tells of. */
#include "base/confined.h"
#include "renderer_suite.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void crash(void *unused) {
    (void)unused;
    abort();
}

static void spin(void *unused) {
    (void)unused;
    confined_allow(0.5, 1 << 20);
    for (volatile bool going = true; going;) continue;
}

/* Not by malloc, whose failure a sanitizer would try to report with yet more memory. */
static void hoard(void *unused) {
    (void)unused;
    confined_allow(10, 1 << 20);
    if (mmap(NULL, 1 << 30, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) abort();
}

START_TEST(confined_work_is_stopped_and_takes_nothing_down) {
    RtError error;
    ck_assert(!confined_run(crash, NULL, &error));
    ck_assert_str_eq(error.message, "crashed");
    ck_assert(!confined_run(spin, NULL, &error));
    ck_assert_str_eq(error.message, "took too long");
    ck_assert(!confined_run(hoard, NULL, &error));
}
END_TEST

static void tell_and_wait(void *pipe_end) {
    if (write(*(int *)pipe_end, "", 1) == 1) pause();
}

/* The pipe ends when all who hold it have. */
START_TEST(confined_work_ends_with_its_parent) {
    int ends[2];
    char byte;
    RtError error;
    ck_assert(pipe(ends) == 0);
    pid_t parent = fork();
    ck_assert(parent >= 0);
    if (parent == 0) _exit(confined_run(tell_and_wait, &ends[1], &error));
    close(ends[1]);
    ck_assert(read(ends[0], &byte, 1) == 1);
    kill(parent, SIGKILL);
    ck_assert(read(ends[0], &byte, 1) == 0);
}
END_TEST

static void note_file(void *notes, const char *path, bool found) {
    fprintf(notes, "%c%s ", found ? '+' : '-', path);
}

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(a_model_tells_of_its_files_even_if_it_fails) {
    char folder[] = "/tmp/rtlua-XXXXXX", told[256] = "";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    write_file("a.obj", "mtllib A.MTL\nv 0 0 0\n");
    write_file("a.mtl", "newmtl m\nmap_Kd maps\\wood.png\nmap_Ke a.ppm\n");
    write_file("a.ppm", "P3 1 1 255 1 2 3\n");
    RtModelOptions options = {.on_file = note_file, .context = fmemopen(told, sizeof told, "w")};
    RtError error;
    size_t bytes;
    ck_assert_ptr_null(rt_model("a.obj", &options, &bytes, &error));
    fclose(options.context);
    ck_assert(!(remove("a.obj") | remove("a.mtl") | remove("a.ppm") | remove(folder)));
    ck_assert_str_eq(told, "+a.obj +a.mtl -maps/wood.png -maps/wood.png +a.ppm ");
}
END_TEST

START_TEST(a_texture_in_memory_is_decoded_and_keeps_its_own_pixels) {
    char file[] = "P6 1 1 255\n\xFF\xBC\x00";
    RtError error;
    ck_assert_ptr_null(rt_memory_texture("short one", file, sizeof file - 2, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "short one"));
    RtTexture *texture = rt_memory_texture("whole one", file, sizeof file - 1, &error);
    ck_assert_ptr_nonnull(texture);
    memset(file, 0, sizeof file);
    RtVec3 color;
    ck_assert(rt_texture_color(texture, (double[RT_INPUTS]){0}, &color, &error));
    ck_assert_double_lt(rt_length(rt_sub(color, rt_vec3(1, 0.5029, 0))), 1e-4); /* sRGB's 188 */
    rt_texture_release(texture);
}
END_TEST

void add_model_tests(TCase *tests) {
    tcase_add_test(tests, a_texture_in_memory_is_decoded_and_keeps_its_own_pixels);
    tcase_add_test(tests, confined_work_is_stopped_and_takes_nothing_down);
    tcase_add_test(tests, confined_work_ends_with_its_parent);
    tcase_add_test(tests, a_model_tells_of_its_files_even_if_it_fails);
}
