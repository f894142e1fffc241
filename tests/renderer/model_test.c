/* The process in which models are read, and the files that it tells of. */
#include "base/child.h"
#include "base/confined.h"
#include "base/process.h"
#include "renderer_suite.h"
#include "scene/shapes/walk.h"
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pid_t start_confined(void (*work)(void)) {
    pid_t child = fork();
    ck_assert(child >= 0);
    if (child > 0) return child;
    confine_self();
    work();
    _exit(0);
}

static void rest(void) {}

static void spin(void) {
    confined_allow(0.5, 1 << 20);
    for (volatile bool going = true; going;) continue;
}

/* Not by malloc, whose failure a sanitizer would try to report with yet more memory. */
static void hoard(void) {
    confined_allow(10, 1 << 20);
    if (mmap(NULL, 1 << 30, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) abort();
}

START_TEST(confined_work_is_stopped_and_takes_nothing_down) {
    ck_assert_ptr_null(confined_fate(child_wait(start_confined(rest))));
    ck_assert_str_eq(confined_fate(child_wait(start_confined(abort))), "crashed");
    ck_assert_str_eq(confined_fate(child_wait(start_confined(spin))), "took too long");
    ck_assert_str_eq(confined_fate(child_wait(start_confined(hoard))), "crashed");
}
END_TEST

static int ends[2];

static void tell_and_wait(void) {
    if (write(ends[1], "", 1) == 1) pause();
}

/* The pipe ends when all who hold it have. */
START_TEST(confined_work_ends_with_its_parent) {
    char byte;
    ck_assert(pipe(ends) == 0);
    pid_t parent = fork();
    ck_assert(parent >= 0);
    if (parent == 0) _exit(child_wait(start_confined(tell_and_wait)));
    close(ends[1]);
    ck_assert(read(ends[0], &byte, 1) == 1);
    kill(parent, SIGKILL);
    ck_assert(read(ends[0], &byte, 1) == 0);
}
END_TEST

static void note_file(void *notes, const char *path, bool found) {
    fprintf(notes, "%c%s ", found ? '+' : '-', path);
}

START_TEST(a_model_tells_of_its_files_even_if_it_fails) {
    char folder[] = "/tmp/rtlua-XXXXXX", told[256] = "";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    write_file("a.obj", "mtllib A.MTL\n");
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

static void expect_a_triangle(void) {
    char folder[] = "/tmp/rtlua-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    write_file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    RtError error;
    size_t bytes;
    RtShape *shape = rt_model("a.obj", &(RtModelOptions){0}, &bytes, &error);
    ck_assert(!(remove("a.obj") | remove(folder)));
    ck_assert_msg(shape, "%s", error.message);
    rt_shape_release(shape);
}

static Step find_material(void *found, const RtShape *shape, const Placement *placement) {
    *(const RtMaterial **)found = placement->material ? placement->material : shape->material;
    return shape->form == FORM_GROUP ? WALK_INTO : WALK_STOP;
}

START_TEST(a_models_material_can_be_read_and_copied) {
    char folder[] = "/tmp/rtlua-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    write_file("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_file("a.mtl", "newmtl a\nKe 2 2 2\nPr 0.25\n");
    RtError error;
    RtShape *shape = rt_model("a.obj", &(RtModelOptions){0}, NULL, &error);
    ck_assert(!(remove("a.obj") | remove("a.mtl") | remove(folder)));
    ck_assert_msg(shape, "%s", error.message);
    const RtMaterial *own = NULL;
    shape_walk(shape, (Placement[]){placement_none()}, find_material, &own);
    const RtField *roughness = rt_material_field(own, "roughness");
    ck_assert(rt_material_get(own, roughness).paint.color.x == 0.25);

    RtFieldChange change = {"roughness", {.paint = rt_amount(0.75)}};
    RtMaterial *rougher = rt_material_with(own, &change, 1, &error);
    ck_assert(rt_material_get(rougher, roughness).paint.color.x == 0.75);
    change.value.paint = rt_amount(0.25);
    RtMaterial *same = rt_material_with(rougher, &change, 1, &error);
    ck_assert(material_key(same) == material_key(own));
    change.name = "fuzz";
    ck_assert_ptr_null(rt_material_with(own, &change, 1, &error));
    rt_material_release(same);
    rt_material_release(rougher);
    rt_shape_release(shape);
}
END_TEST

/* The loader holds a lock while it calls this. */
static int wait_twice(struct dl_phdr_info *unused, size_t size, void *barrier) {
    (void)unused;
    (void)size;
    for (int i = 0; i < 2; i++) pthread_barrier_wait(barrier);
    return 1;
}

static void *hold_the_loader(void *barrier) {
    dl_iterate_phdr(wait_twice, barrier);
    return NULL;
}

START_TEST(a_model_is_read_while_another_thread_holds_a_lock) {
    pthread_barrier_t barrier;
    pthread_t holder;
    pthread_barrier_init(&barrier, NULL, 2);
    ck_assert(pthread_create(&holder, NULL, hold_the_loader, &barrier) == 0);
    pthread_barrier_wait(&barrier);
    expect_a_triangle();
    pthread_barrier_wait(&barrier);
    pthread_join(holder, NULL);
}
END_TEST

START_TEST(a_host_that_ignores_its_children_gets_models_and_no_false_success) {
    signal(SIGCHLD, SIG_IGN);
    expect_a_triangle();
    Process process;
    RtError error;
    ck_assert(process_start(&process, (const char *[]){"false", NULL}, NULL, NULL, NULL, &error));
    ck_assert(!process_finish(&process, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "SIGCHLD"));
    signal(SIGCHLD, SIG_DFL);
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
    tcase_add_test(tests, a_models_material_can_be_read_and_copied);
    tcase_add_test(tests, a_model_is_read_while_another_thread_holds_a_lock);
    tcase_add_test(tests, a_host_that_ignores_its_children_gets_models_and_no_false_success);
}
