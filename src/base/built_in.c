#include "base/built_in.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __GLIBC__
/* The loader's list of the folders in which it looks on behalf of this code, be that in the
 * command, the library or the module. The tarball's own comes first (packaging/tarball). */
static Dl_serinfo *new_search_path(void) {
    static const char IN_THIS_OBJECT = 0;
    void *object = NULL;
    Dl_serinfo size;
    if (!dladdr1(&IN_THIS_OBJECT, &(Dl_info){0}, &object, RTLD_DL_LINKMAP) ||
        dlinfo(object, RTLD_DI_SERINFOSIZE, &size) || size.dls_cnt == 0)
        return NULL;
    Dl_serinfo *folders = malloc(size.dls_size);
    if (!folders) return NULL;
    *folders = size;
    if (dlinfo(object, RTLD_DI_SERINFO, folders) == 0) return folders;
    free(folders);
    return NULL;
}

bool built_in_find_bundled(const EmbeddedFile *program, char path[PATH_MAX]) {
    Dl_serinfo *folders = new_search_path();
    const char *first = folders ? folders->dls_serpath[0].dls_name : "";
    bool fits = snprintf(path, PATH_MAX, "%s/%s", first, program->name) < PATH_MAX;
    bool is_there = first[0] == '/' && fits && access(path, F_OK) == 0;
    free(folders);
    return is_there;
}
#else
bool built_in_find_bundled(const EmbeddedFile *program, char path[PATH_MAX]) {
    (void)program;
    (void)path;
    return false;
}
#endif

/* Returns `result`, and keeps errno. */
static int after_closing(int file, int result) {
    int problem = errno;
    close(file);
    errno = problem;
    return result;
}

/* In one write: the limit on a file's size cuts the first short, and would end the host at a
 * second. */
static bool write_program(int file, const EmbeddedFile *program) {
    ssize_t written = write(file, program->bytes, program->size);
    if (written == (ssize_t)program->size) return true;
    if (written >= 0) errno = EFBIG;
    return false;
}

int built_in_copy_to_memory(const EmbeddedFile *program) {
    enum { EXECUTABLE = 0x10 }; /* MFD_EXEC, which Linux knows from 6.3 on */
    int file = memfd_create(program->name, MFD_CLOEXEC | EXECUTABLE);
    if (file < 0 && errno == EINVAL) file = memfd_create(program->name, MFD_CLOEXEC);
    return file < 0 || write_program(file, program) ? file : after_closing(file, -1);
}

/* It is opened anew, because Linux runs no file on a disk that is open for writing. */
int built_in_copy_to_folder(const EmbeddedFile *program, const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.%s.XXXXXX", folder, program->name);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0) return -1;
    unlink(path);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    bool is_ready = write_program(file, program) && fchmod(file, S_IRUSR | S_IXUSR) == 0;
    return after_closing(file, is_ready ? open(path, O_RDONLY | O_CLOEXEC) : -1);
}
