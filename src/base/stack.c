#include "base/stack.h"
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

/* Groups that are nested to the limit take 6 MB. Linux's usual 8 MB are ample. */
enum { AMPLE_BYTES = 7 << 20, STACK_BYTES = 8 << 20, GUARD_BYTES = 1 << 20 };

typedef struct {
    uintptr_t low, high;
} StackRange;

/* The program's name lies at the top. Whatever the limit, Linux maps nothing else in the 128 MB
 * below that. pthread_getattr_np would read /proc, which is slow. */
static StackRange range_of_main_thread(void) {
    enum { ALWAYS_FREE = 128 << 20 };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    uintptr_t top = getauxval(AT_EXECFN);
    return (StackRange){top - (limit.rlim_cur < ALWAYS_FREE ? limit.rlim_cur : ALWAYS_FREE), top};
}

static StackRange range_of_other_thread(void) {
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (gettid() == getpid() || pthread_getattr_np(pthread_self(), &attributes))
        return (StackRange){0};
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (StackRange){(uintptr_t)low, (uintptr_t)low + size};
}

static bool has_room(StackRange range, uintptr_t here) {
    return here < range.high && here >= range.low + AMPLE_BYTES;
}

/* A stack that is not the thread's own, such as a host's fiber, is of unknown size. */
bool stack_is_ample(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return true; /* they cannot follow a change of stacks */
#endif
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return has_room(range_of_main_thread(), here) || has_room(range_of_other_thread(), here);
}

typedef struct {
    void (*work)(void *context);
    void *context;
} Task;

/* makecontext passes only ints, so the Task's address comes in halves. */
static void do_task(unsigned high, unsigned low) {
    const Task *task = (Task *)(uintptr_t)((uint64_t)high << 32 | low); /* NOLINT(*-int-to-ptr) */
    task->work(task->context);
}

/* Not on another thread, because locks, signals and child processes belong to this one. */
static bool switch_to(void *stack, const Task *task) {
    ucontext_t caller, callee;
    if (getcontext(&callee)) return false;
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    uint64_t address = (uintptr_t)task;
    makecontext(&callee, (void (*)(void))do_task, 2, (unsigned)(address >> 32), (unsigned)address);
    return swapcontext(&caller, &callee) == 0;
}

static bool do_on_new_stack(const Task *task) {
    char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED) return false;
    char *stack = guard + GUARD_BYTES;
    bool is_done = !mprotect(stack, STACK_BYTES, PROT_READ | PROT_WRITE) && switch_to(stack, task);
    munmap(guard, GUARD_BYTES + STACK_BYTES);
    return is_done;
}

/* Without memory for another, the caller's stack is the only chance. */
void with_ample_stack(void (*work)(void *context), void *context) {
    if (stack_is_ample() || !do_on_new_stack(&(Task){work, context})) work(context);
}

int thread_start(pthread_t *thread, void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    int problem = pthread_attr_init(&attributes);
    if (problem) return problem;
    problem = pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (!problem) problem = pthread_create(thread, &attributes, work, context);
    pthread_attr_destroy(&attributes);
    return problem;
}
