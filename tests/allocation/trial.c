#include "trial.h"
#include "base/child.h"
#include "base/digest.h"
#include "model/message.h"
#include "model/reader/read.h"
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The allocation that takes this from 1 to 0 fails. It is shared with the reader of models, which
 * is a child process. */
static atomic_long *countdown;

static bool fails(void) {
    if (!countdown || (*countdown)-- != 1) return false;
    errno = ENOMEM;
    return true;
}

/* The linker sends the core's calls here. */
#define WRAP(type, name, parameters, arguments, failure)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters { return fails() ? (failure) : __real_##name arguments; }

/* NOLINTBEGIN(bugprone-reserved-identifier) */
WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size), NULL)
WRAP(int, posix_memalign, (void **block, size_t step, size_t size), (block, step, size), ENOMEM)
WRAP(int, vasprintf, (char **text, const char *format, va_list values), (text, format, values), -1)
WRAP(char *, strdup, (const char *text), (text), NULL)
WRAP(int, pthread_create, (void *thread, void *how, void *(*work)(void *), void *context),
     (thread, how, work, context), EAGAIN)

/* After a failure Lua collects all its garbage and asks again, and that fails too. */
void *__real_heap_resize(void *heap, void *block, size_t old_size, size_t size);
void *__wrap_heap_resize(void *heap, void *block, size_t old_size, size_t size) {
    static bool is_second;
    if (size == 0) return __real_heap_resize(heap, block, old_size, size);
    bool refuses = is_second || fails();
    is_second = refuses && !is_second;
    if (refuses) return NULL;
    atomic_long *counting = countdown;
    countdown = NULL; /* or its malloc would count again */
    void *moved = __real_heap_resize(heap, block, old_size, size);
    countdown = counting;
    return moved;
}

/* The model reader runs in a copy of this process, which has no other thread, so that its
 * allocations are counted too. */
bool __real_child_start(const Launch *launch, pid_t *id, RtError *problem);
bool __wrap_child_start(const Launch *launch, pid_t *id, RtError *problem) {
    if (launch->built_in != MODEL_READER) return __real_child_start(launch, id, problem);
    *id = fork();
    if (*id != 0) return *id > 0;
    dup2(launch->channel, STDIN_FILENO);
    read_model(launch->words[1], launch->words[2]);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static RtError error;
RtError *const trial_error = &error;

static struct {
    jmp_buf way_out;
    Digest given;
    size_t count;
    struct {
        void *object;
        void (*release)(void *);
    } owned[256];
} trial;

void must(bool ok) {
    if (!ok) longjmp(trial.way_out, 1);
}

void *own(void *object, void (*release)(void *)) {
    must(object != NULL);
    if (trial.count == sizeof trial.owned / sizeof *trial.owned) abort();
    trial.owned[trial.count].object = object;
    trial.owned[trial.count++].release = release;
    return object;
}

#define OWNER(name, Type, release)                                                                 \
    static void release_##name(void *object) { release(object); }                                  \
    Type *name(Type *made) { return own(made, release_##name); } /* NOLINT(*-parentheses) */

OWNER(shape, RtShape, rt_shape_release)
OWNER(material, RtMaterial, rt_material_release)
OWNER(texture, RtTexture, rt_texture_release)
OWNER(formula, RtFormula, rt_formula_release)
OWNER(graph, RtGraph, rt_graph_free)
OWNER(sky, RtSky, rt_sky_release)
OWNER(image, RtImage, rt_image_release)
OWNER(renderer, RtRenderer, rt_renderer_free)
OWNER(probe, RtProbe, rt_probe_free)

void give(const void *bytes, size_t size) { trial.given = digest_bytes(trial.given, bytes, size); }

void give_image(RtImage *picture) {
    give(rt_image_pixels(picture),
         sizeof(RtPixel) * rt_image_width(picture) * rt_image_height(picture));
}

RtImage *ramp(void) {
    RtImage *made = image(rt_image_new(8, 4, trial_error));
    for (int i = 0; i < 32; i++)
        rt_image_pixels(made)[i] = (RtPixel){i == 9 ? 500 : (float)i / 32, 0.5F, 0.25F, 0.75F};
    return made;
}

static bool finishes(void (*work)(void)) {
    if (setjmp(trial.way_out)) return false;
    work();
    return true;
}

/* With a `number` of 0 none fails. Sets `*reached` if there were so many. */
static bool run(void (*work)(void), long number, bool *reached) {
    trial.given = trial.count = 0;
    error.message[0] = '\0';
    *countdown = number;
    bool ok = finishes(work);
    *reached = *countdown <= 0;
    *countdown = 0;
    for (size_t i = 0; i < trial.count; i++) trial.owned[i].release(trial.owned[i].object);
    memset(trial.owned, 0, sizeof trial.owned); /* or a leaked object would seem to be in use */
    return ok;
}

/* The second is how Lua says that its stack could not grow. */
static bool blames_memory(void) {
    return strstr(error.message, "memory") || strstr(error.message, "stack overflow");
}

static bool remove_all(const char *names) {
    char name[64];
    for (int used = 0; names && sscanf(names, "%63s%n", name, &used) == 1; names += used)
        if (remove(name)) return false;
    return true;
}

void fail_each_allocation(void (*work)(void), const char *files) {
    char folder[] = "/tmp/rtlua-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    countdown =
        mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(countdown != MAP_FAILED);
    bool reached = true;
    ck_assert_msg(run(work, 0, &reached), "%s", error.message);
    Digest right = trial.given;
    long errors = 0;
    for (long number = 1; reached; number++) {
        bool ok = run(work, number, &reached);
        ck_assert_msg(ok ? trial.given == right : reached && blames_memory(), "allocation %ld: %s",
                      number, ok ? "a wrong result" : error.message);
        errors += !ok;
    }
    ck_assert_int_gt(errors, 0);
    ck_assert_msg(remove_all(files) && remove(folder) == 0, "%s has leftovers", folder);
}
