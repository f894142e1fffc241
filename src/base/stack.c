#include "base/stack.h"
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Groups that are nested to the limit take 6 MB. Linux's usual 8 MB are ample. */
enum { AMPLE_BYTES = 7 << 20, STACK_BYTES = 8 << 20, GUARD_BYTES = 1 << 20 };

typedef struct {
    uintptr_t low, high;
} StackRange;

/* Of the stack that this thread is on. For the main thread, asking means reading /proc. */
static _Thread_local StackRange current;

static StackRange range_of_thread(void) {
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes)) return (StackRange){1, 1};
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (StackRange){(uintptr_t)low, (uintptr_t)low + size};
}

/* Outside the range is a fiber of the host's, whose size is not known. */
bool stack_is_ample(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return true; /* they cannot follow a change of stacks */
#endif
    if (!current.high) current = range_of_thread();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here < current.high && here >= current.low + AMPLE_BYTES;
}

/* makecontext passes no pointers. */
static _Thread_local struct {
    void (*work)(void *context);
    void *context;
} pending;

static void do_pending(void) { pending.work(pending.context); }

/* Not on another thread, because locks, signals and child processes belong to this one. */
static bool do_pending_on(char *stack) {
    ucontext_t caller, callee;
    if (getcontext(&callee)) return false;
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, do_pending, 0);
    return swapcontext(&caller, &callee) == 0;
}

static bool call_on_new_stack(void (*work)(void *context), void *context) {
    char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED) return false;
    char *stack = guard + GUARD_BYTES;
    StackRange outer = current;
    current = (StackRange){(uintptr_t)stack, (uintptr_t)stack + STACK_BYTES};
    pending.work = work;
    pending.context = context;
    bool is_done = !mprotect(stack, STACK_BYTES, PROT_READ | PROT_WRITE) && do_pending_on(stack);
    current = outer;
    munmap(guard, GUARD_BYTES + STACK_BYTES);
    return is_done;
}

/* Without memory for another, the caller's stack is the only chance. */
void with_ample_stack(void (*work)(void *context), void *context) {
    if (stack_is_ample() || !call_on_new_stack(work, context)) work(context);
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
