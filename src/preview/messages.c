#include "preview/messages.h"
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* Without the server, a run has no purpose. */
static void write_whole(const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t more = write(MESSAGES_FD, (const char *)bytes + done, size - done);
        if (more < 0 && errno != EINTR) _exit(1);
        done += more > 0 ? (size_t)more : 0;
    }
}

void message_send(MessageKind kind, const void *body, size_t size, const RtImage *picture) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    write_whole(&kind, sizeof kind);
    write_whole(body, size);
    if (picture)
        write_whole(rt_image_pixels((RtImage *)picture), (size_t)rt_image_width(picture) *
                                                             (size_t)rt_image_height(picture) *
                                                             sizeof(RtPixel));
    pthread_mutex_unlock(&lock);
}

bool read_whole(int fd, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t more = read(fd, (char *)bytes + done, size - done);
        if (more == 0 || (more < 0 && errno != EINTR)) return false;
        done += more > 0 ? (size_t)more : 0;
    }
    return true;
}
