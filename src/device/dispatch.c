/* Chooses among the kernels, by what this CPU can run. */
#include "device/kernel.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 3 };

/* These are the features that cmake/kernels.cmake turns on. */
#define RUNS_AVX2                                                                                  \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&                            \
     __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
#define RUNS_AVX512                                                                                \
    (RUNS_AVX2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&       \
     __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))

/* From narrow to wide. */
static int runnable_kernels(const Kernel *kernels[MAX_KERNELS]) {
    int count = 0;
    kernels[count++] = &KERNEL_baseline;
#ifdef HAS_AVX2
    if (RUNS_AVX2) kernels[count++] = &KERNEL_avx2;
#endif
#ifdef HAS_AVX512
    if (RUNS_AVX512) kernels[count++] = &KERNEL_avx512;
#endif
    return count;
}

const Kernel *kernel_choose(RtError *error) {
    const Kernel *kernels[MAX_KERNELS];
    int count = runnable_kernels(kernels);
    const char *wanted = getenv("RTLUA_ISA");
    if (!wanted || !*wanted) return kernels[count - 1];
    char names[64];
    size_t used = 0;
    for (int i = 0; i < count; i++) {
        if (strcmp(kernels[i]->name, wanted) == 0) return kernels[i];
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 kernels[i]->name);
    }
    error_set(error, "RTLUA_ISA is '%s', but this CPU can run only: %s", wanted, names);
    return NULL;
}
