/* Systems that set limits: a quota of processor time, and no running of programs from memory. */
#include "base/cgroup.h"
#include "post/client.h"
#include "renderer_suite.h"
#include <errno.h>
#include <ftw.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static char folder[] = "/tmp/rtlua-XXXXXX";

static void enter_new_folder(void) { ck_assert(mkdtemp(folder) && chdir(folder) == 0); }

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) { ck_assert(!nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS)); }

static double quota_in(const char *membership) {
    write_file("membership", membership);
    return cgroup_cpu_quota("membership", "sys");
}

START_TEST(the_least_quota_of_nested_groups_counts) {
    enter_new_folder();
    ck_assert(isinf(cgroup_cpu_quota("absent", "sys")));
    ck_assert(isinf(quota_in("0::/\nnonsense\n")));
    write_file("sys/jobs/cpu.max", "300000 100000\n");
    write_file("sys/jobs/free/cpu.max", "max 100000\n");
    write_file("sys/jobs/free/a:b c/cpu.max", "75000 50000\n");
    write_file("sys/jobs/greedy/cpu.max", "800000 100000\n");
    ck_assert(isinf(quota_in("0::/others\n")));
    ck_assert_double_eq(quota_in("0::/jobs/free\n"), 3);
    ck_assert_double_eq(quota_in("0::/jobs/greedy\n"), 3);
    ck_assert_double_eq(quota_in("0::/jobs/free/a:b c\n"), 1.5);
    write_file("sys/cpu.max", "50000 100000\n"); /* a container's own */
    ck_assert_double_eq(quota_in("0::/\n"), 0.5);
    remove_folder();
}
END_TEST

START_TEST(quotas_of_the_first_version_count_too) {
    enter_new_folder();
    write_file("sys/cpu/job/cpu.cfs_quota_us", "400000\n");
    write_file("sys/cpu/job/cpu.cfs_period_us", "100000\n");
    write_file("sys/cpu/job/step/cpu.cfs_quota_us", "-1\n");
    write_file("sys/cpu/job/step/cpu.cfs_period_us", "100000\n");
    ck_assert_double_eq(quota_in("3:cpuset:/\n2:cpuacct,cpu:/job/step\n0::/\n"), 4);
    ck_assert(isinf(quota_in("3:cpuset:/job\n2:cpuacct:/job\n1:cpu:/\n0::/job\n")));
    write_file("sys/cpu/cpu.cfs_quota_us",
               "200000\n"); /* Docker mounts the container's as the top */
    write_file("sys/cpu/cpu.cfs_period_us", "100000\n");
    ck_assert_double_eq(quota_in("2:cpu,cpuacct:/docker/0123abcd\n"), 2);
    remove_folder();
}
END_TEST

/* For this process, which Check has forked, and its children. The call fails with EACCES unless its
 * second argument has one of the `excusing` bits. */
static void forbid(unsigned call, unsigned excusing) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, excusing, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    ck_assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

/* As vm.memfd_noexec=2 does in Linux 6.3, where it is strictest. False on an earlier Linux, which
 * knows no such flag, and has no such setting. */
static bool forbid_executable_memory(void) {
    enum { NOEXEC_SEAL = 0x08 };
    if (syscall(SYS_memfd_create, "trial", NOEXEC_SEAL) < 0) return false;
    forbid(SYS_memfd_create, NOEXEC_SEAL);
    return true;
}

static RtShape *read_a_triangle(RtError *error) {
    write_file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    RtShape *shape = rt_model("a.obj", &(RtModelOptions){0}, NULL, error);
    ck_assert(remove("a.obj") == 0);
    return shape;
}

START_TEST(models_are_read_where_no_program_may_run_from_memory) {
    if (!forbid_executable_memory()) return;
    enter_new_folder();
    const char *const temporary[] = {folder, "/no/such/folder"};
    for (int i = 0; i < 2; i++) {
        RtError error;
        setenv("TMPDIR", temporary[i], 1);
        RtShape *shape = read_a_triangle(&error);
        ck_assert_msg(shape, "%s", error.message);
        rt_shape_release(shape);
    }
    ck_assert_msg(rmdir(folder) == 0, "a file is left behind");
}
END_TEST

START_TEST(where_no_program_may_run_at_all_the_error_has_the_cause_and_the_remedy) {
    enter_new_folder();
    forbid(SYS_execve, 0);
    RtError error;
    ck_assert_ptr_null(read_a_triangle(&error));
    ck_assert_msg(strstr(error.message, "vm.memfd_noexec") && strstr(error.message, "set TMPDIR"),
                  "%s", error.message);
    remove_folder();
}
END_TEST

/* It is given a file that is no library. Only a process that has started can find that out. */
static RtError start_the_denoiser(void) {
    RtError error;
    write_file("empty.so", "");
    setenv("RTLUA_OIDN", "empty.so", 1);
    ck_assert(!client_start(&(Client){0}, 1, &error));
    return error;
}

START_TEST(the_denoiser_starts_there_too_and_else_does_not_blame_its_library) {
    if (!forbid_executable_memory()) return;
    enter_new_folder();
    RtError error = start_the_denoiser();
    ck_assert_msg(strstr(error.message, "empty.so: "), "%s", error.message);
    forbid(SYS_execve, 0);
    error = start_the_denoiser();
    ck_assert_msg(strstr(error.message, "set TMPDIR") && !strstr(error.message, "install"), "%s",
                  error.message);
    remove_folder();
}
END_TEST

static long resident_bytes(void) {
    char text[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    return strtol(strchr(text, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

/* One that works takes about 3 MB. A sanitizer marks an eighth of that in advance. */
START_TEST(threads_without_work_take_little_memory) {
    enum { THREADS = 256 };
    RtError error;
    RtFrame frame = frame_with_ball(1);
    long before = resident_bytes();
    RtRenderer *renderer = rt_renderer_new(THREADS, &error);
    start(renderer, &frame);
    assert_finishes_as_new(renderer, &frame);
    ck_assert_int_lt((resident_bytes() - before) / THREADS, 1 << 20);
    rt_renderer_free(renderer);
    rt_shape_release((RtShape *)frame.world);
}
END_TEST

void add_system_tests(TCase *tests) {
    tcase_add_test(tests, the_least_quota_of_nested_groups_counts);
    tcase_add_test(tests, quotas_of_the_first_version_count_too);
    tcase_add_test(tests, models_are_read_where_no_program_may_run_from_memory);
    tcase_add_test(tests, where_no_program_may_run_at_all_the_error_has_the_cause_and_the_remedy);
    tcase_add_test(tests, the_denoiser_starts_there_too_and_else_does_not_blame_its_library);
    tcase_add_test(tests, threads_without_work_take_little_memory);
}
