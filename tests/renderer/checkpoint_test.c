#include "renderer_suite.h"
#include <fcntl.h>
#include <unistd.h>

typedef struct {
    char path[32];
    RtFrame frame;
    RtRenderer *writer, *reader;
} Bench;

static Bench bench_new(void) {
    RtError error;
    Bench bench = {"/tmp/checkpoint-XXXXXX", frame_with_ball(1), rt_renderer_new(1, &error),
                   rt_renderer_new(3, &error)};
    ck_assert_int_eq(close(mkstemp(bench.path)), 0);
    start(bench.writer, &bench.frame);
    return bench;
}

static void bench_free(Bench *bench) {
    unlink(bench->path);
    rt_renderer_free(bench->writer);
    rt_renderer_free(bench->reader);
    rt_shape_release(bench->frame.world);
}

/* The shortest slice there is, and then a checkpoint. False once the frame is finished. */
static bool advance(const Bench *bench) {
    RtError error;
    if (rt_renderer_run(bench->writer, 0)) return false;
    ck_assert(rt_renderer_save(bench->writer, bench->path, &error));
    return true;
}

static bool restores(const Bench *bench, const RtFrame *frame) {
    RtError error;
    start(bench->reader, frame);
    return rt_renderer_restore(bench->reader, bench->path, &error);
}

START_TEST(a_checkpoint_from_any_point_ends_in_the_same_bytes) {
    Bench bench = bench_new();
    int points = 0;
    for (; advance(&bench); points++) {
        ck_assert(restores(&bench, &bench.frame));
        ck_assert(rt_renderer_progress(bench.reader) == rt_renderer_progress(bench.writer));
        assert_finishes_as_new(bench.reader, &bench.frame);
    }
    ck_assert_int_gt(points, 3);
    bench_free(&bench);
}
END_TEST

static void flip_bit(int file, off_t at) {
    unsigned char byte = 0;
    ck_assert_int_eq(pread(file, &byte, 1, at), 1);
    byte ^= 1 << at % 8;
    ck_assert_int_eq(pwrite(file, &byte, 1, at), 1);
}

START_TEST(damage_to_any_byte_is_noticed_and_leaves_no_trace) {
    Bench bench = bench_new();
    ck_assert(advance(&bench) && advance(&bench));
    int file = open(bench.path, O_RDWR);
    off_t size = lseek(file, 0, SEEK_END);
    for (off_t at = 0; at < size; at++) {
        flip_bit(file, at);
        ck_assert_msg(!restores(&bench, &bench.frame), "byte %ld", (long)at);
        flip_bit(file, at);
    }
    ck_assert(restores(&bench, &bench.frame));
    const off_t wrong_sizes[] = {size + 1, size - 1, size / 2, 10, 0};
    for (int i = 0; i < 5; i++) {
        ck_assert_int_eq(ftruncate(file, wrong_sizes[i]), 0);
        ck_assert(!restores(&bench, &bench.frame));
        assert_finishes_as_new(bench.reader, &bench.frame);
    }
    close(file);
    bench_free(&bench);
}
END_TEST

START_TEST(the_checkpoint_of_another_frame_is_refused) {
    Bench bench = bench_new();
    ck_assert(advance(&bench));
    RtFrame others[] = {frame_with_ball(1.001), bench.frame, bench.frame, bench.frame, bench.frame};
    others[1].camera.span = 89;
    others[2].seed = 1;
    others[3].samples++;
    others[4].width++;
    for (int i = 0; i < 5; i++) ck_assert_msg(!restores(&bench, &others[i]), "frame %d", i);
    rt_shape_release(others[0].world);
    bench_free(&bench);
}
END_TEST

void add_checkpoint_tests(TCase *tests) {
    tcase_add_test(tests, a_checkpoint_from_any_point_ends_in_the_same_bytes);
    tcase_add_test(tests, damage_to_any_byte_is_noticed_and_leaves_no_trace);
    tcase_add_test(tests, the_checkpoint_of_another_frame_is_refused);
}
