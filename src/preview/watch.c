#include "preview/watch.h"
#include "base/clock.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Digest stamp;
    char *path; /* NULL if it is not watched after all */
} Item;

enum { NO_FILE, EMPTY_FILE };

static Digest stamp_of(const char *path) {
    struct stat s;
    if (stat(path, &s) != 0 || !S_ISREG(s.st_mode)) return NO_FILE;
    if (s.st_size == 0) return EMPTY_FILE;
    const int64_t marks[] = {(int64_t)s.st_ino, s.st_size,        s.st_mtim.tv_sec,
                             s.st_mtim.tv_nsec, s.st_ctim.tv_sec, s.st_ctim.tv_nsec};
    return digest_bytes(0, marks, sizeof marks);
}

WatchedFile watched_file(const char *path, bool is_written) {
    WatchedFile file = {stamp_of(path), is_written, ""};
    snprintf(file.path, sizeof file.path, "%s", path);
    return file;
}

static double seconds_of(struct timespec time) {
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double file_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

/* A time in the future is from another machine's clock, and would reload for ever. */
void watched_since(WatchedFile *file, double start) {
    struct stat s;
    if (stat(file->path, &s) == 0 && seconds_of(s.st_ctim) > start &&
        seconds_of(s.st_ctim) <= file_clock())
        file->stamp = ~file->stamp;
}

/* Without the memory for it, a file goes unwatched. */
void watch_add(Watch *watch, const WatchedFile *file) {
    RtError error;
    const char *path = file->path + (strncmp(file->path, "./", 2) == 0 ? 2 : 0);
    uint64_t *number = table_value(&watch->numbers, digest_text(0, path), &error);
    if (number && !*number &&
        list_add(&watch->files, &(Item){file->stamp, NULL}, sizeof(Item), &error)) {
        *number = watch->files.count;
        ((Item *)watch->files.items)[*number - 1].path = format_text(&error, "%s", path);
    }
    if (!number || !*number || !file->is_written) return;
    Item *item = (Item *)watch->files.items + (*number - 1);
    free(item->path);
    item->path = NULL;
}

void watch_clear(Watch *watch) {
    for (size_t i = 0; i < watch->files.count; i++) free(((Item *)watch->files.items)[i].path);
    free(watch->files.items);
    free(watch->numbers.entries);
    *watch = (Watch){0};
}

bool watch_has_change(Watch *watch) {
    double start = clock_seconds();
    if (start < watch->next_look) return false;
    Digest changes = 0;
    double stillness = 0;
    for (size_t i = 0; i < watch->files.count; i++) {
        const Item *item = (const Item *)watch->files.items + i;
        Digest stamp = item->path ? stamp_of(item->path) : item->stamp;
        if (stamp == item->stamp) continue;
        changes = digest_pair(changes + i + 1, stamp);
        if (stamp <= EMPTY_FILE) stillness = 0.5; /* an editor is most likely halfway through */
    }
    if (changes != watch->last_look) watch->still_since = start;
    watch->last_look = changes;
    watch->next_look = start + 0.008 + 10 * (clock_seconds() - start); /* there may be thousands */
    return changes && start > watch->still_since + stillness;
}
