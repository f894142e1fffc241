#include "frames/frame_store.h"
#include "base/digest.h"
#include "base/path.h"
#include "frames/copy.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>

/* A script with more videos than this would run out of descriptors. */
enum { MOST_LOCKS = 256 };

typedef struct {
    int number;
    Record record;
    bool was_there;
} StoredFrame;

bool store_add(FrameStore *store, int number, RtError *error) {
    return list_add(&store->frames, &(StoredFrame){.number = number}, sizeof(StoredFrame), error);
}

static void unlock(FrameStore *store) {
    if (store->lock) close(store->lock);
    store->lock = 0;
}

void store_free(FrameStore *store) {
    unlock(store);
    free(store->frames.items);
}

static StoredFrame *frame_at(const FrameStore *store, size_t index) {
    return (StoredFrame *)store->frames.items + index;
}

static Name plain_name(const FrameStore *store, const StoredFrame *frame) {
    return video_frame_name(store->video, frame->number);
}

static Name hashed_name(const FrameStore *store, const StoredFrame *frame) {
    char note[RT_MAX_NOTE];
    record_write(&frame->record, note);
    return name_format("%s-%016" PRIx64 "%s", without_extension(plain_name(store, frame).text).text,
                       digest_text(0, note), rt_video_frame_extension(store->video));
}

static bool is_frame(const StoredFrame *frame, const char *path) {
    return record_matches(&frame->record, path, &(RtError){{0}});
}

static int open_folder(const FrameStore *store) {
    return open(frames_folder(store->video).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Again, if the last run to leave has just removed the folder. Without a lock a frame can go
 * missing, which store_find then reports. */
static void lock(FrameStore *store) {
    for (int tries = 0; !store->lock && tries < 3; tries++) {
        path_make_folders(video_frame_name(store->video, 1).text);
        int folder = open_folder(store);
        struct stat status;
        if (folder > 0 && folder < MOST_LOCKS && !flock(folder, LOCK_SH) &&
            !fstat(folder, &status) && status.st_nlink > 0)
            store->lock = folder;
        else if (folder >= 0)
            close(folder);
    }
}

Name store_place(FrameStore *store, const Record *record) {
    StoredFrame *frame = frame_at(store, store->frames.count - 1);
    frame->record = record_for(*record, plain_name(store, frame).text);
    lock(store);
    Name place;
    frame->was_there = store_find(store, store->frames.count - 1, &place, &(RtError){{0}});
    return place;
}

void store_publish(const FrameStore *store, const char *place) {
    move_if_free(place, plain_name(store, frame_at(store, store->frames.count - 1)).text);
}

bool store_find(const FrameStore *store, size_t index, Name *path, RtError *error) {
    const StoredFrame *frame = frame_at(store, index);
    *path = plain_name(store, frame);
    if (is_frame(frame, path->text)) return true;
    *path = hashed_name(store, frame);
    return is_frame(frame, path->text) ||
           FAIL(error, "cannot encode '%s': its frame %s was removed or changed during the run",
                store->video, plain_name(store, frame).text);
}

static size_t count_frames(const FrameStore *store) {
    Name pattern = name_format("%s+([0-9])?(-+([0-9a-f]))%s", frames_prefix(store->video).text,
                               rt_video_frame_extension(store->video));
    DIR *listing = opendir(frames_folder(store->video).text);
    size_t count = 0;
    for (struct dirent *entry; listing && (entry = readdir(listing));)
        count += fnmatch(pattern.text, entry->d_name, FNM_EXTMATCH) == 0;
    if (listing) closedir(listing);
    return count;
}

/* This frame's, or a damaged one in its place. */
static bool is_own_file(const StoredFrame *frame, const char *path) {
    char note[RT_MAX_NOTE];
    RtError ignored;
    return file_exists(path) && (!rt_image_read_note(path, note, &ignored) ||
                                 record_agrees(&frame->record, note, &ignored));
}

/* The names of the frames that are to go, a line each. */
static Name path_of_list(const FrameStore *store) {
    return name_format("%s/.encoded", frames_folder(store->video).text);
}

/* Returns the number of files that this run's frames have. `list` may be NULL. */
static size_t list_own_files(const FrameStore *store, const Inputs *inputs, bool takes_all,
                             FILE *list) {
    size_t count = 0;
    for (size_t i = 0; i < store->frames.count; i++) {
        const StoredFrame *frame = frame_at(store, i);
        Name names[] = {plain_name(store, frame), hashed_name(store, frame)};
        for (size_t j = 0; j < COUNT_OF(names); j++) {
            if (!is_own_file(frame, names[j].text)) continue;
            count++;
            if (list && (takes_all || !frame->was_there) && !inputs_has(inputs, names[j].text))
                fprintf(list, "%s\n", path_name(names[j].text));
        }
    }
    return count;
}

/* The list goes first, so that a run that is killed here leaves none that is out of date. */
static void remove_listed(const FrameStore *store, int folder) {
    FILE *list = fopen(path_of_list(store).text, "re");
    unlink(path_of_list(store).text);
    for (char name[NAME_MAX + 2]; list && fgets(name, sizeof name, list);) {
        name[strcspn(name, "\n")] = '\0';
        if (fnmatch("*-*.@(png|webp)", name, FNM_PATHNAME | FNM_EXTMATCH) == 0)
            unlinkat(folder, name, 0);
    }
    if (list) fclose(list);
    rmdir(frames_folder(store->video).text);
}

size_t store_remove(FrameStore *store, const Inputs *inputs, bool adopts) {
    bool takes_all = adopts || count_frames(store) == list_own_files(store, inputs, true, NULL);
    FILE *list = fopen(path_of_list(store).text, "ae");
    if (list) {
        setvbuf(list, NULL, _IOLBF, 0); /* another run may be adding its lines too */
        list_own_files(store, inputs, takes_all, list);
        fclose(list);
    }
    unlock(store);
    int folder = open_folder(store);
    if (folder < 0) return 0;
    bool is_last = !flock(folder, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
    if (is_last) remove_listed(store, folder);
    close(folder);
    return is_last ? count_frames(store) : 0;
}
