#include "preview/messages.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static size_t size_of_pixels(const RtImage *image) {
    return (size_t)rt_image_width(image) * (size_t)rt_image_height(image) * sizeof(RtPixel);
}

void abandon_run(void) {
    kill(-getpid(), SIGKILL);
    _exit(1);
}

static void write_whole(const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t more = write(MESSAGES_FD, (const char *)bytes + done, size - done);
        if (more < 0 && errno != EINTR) abandon_run();
        done += more > 0 ? (size_t)more : 0;
    }
}

void message_send(const Message *message, RtImage *picture) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    RtImage *exact = picture ? rt_image_exact(picture) : NULL;
    Message sent = *message;
    sent.has_exact_layer = exact != NULL;
    write_whole(&sent, sizeof sent);
    if (picture) write_whole(rt_image_pixels(picture), size_of_pixels(picture));
    if (exact) write_whole(rt_image_pixels(exact), size_of_pixels(exact));
    pthread_mutex_unlock(&lock);
}

void problem_send(MessageKind kind, const RtError *problem) {
    message_send(&(Message){kind, .problem = *problem}, NULL);
}

/* Of a part that begins `start` bytes into the message. */
static InboxState read_part(Inbox *inbox, int fd, void *part, size_t start, size_t size) {
    if (inbox->received >= start + size) return INBOX_WHOLE;
    size_t done = inbox->received - start;
    ssize_t more = read(fd, (char *)part + done, size - done);
    if (more <= 0) return more < 0 && errno == EAGAIN ? INBOX_WAITS : INBOX_BROKEN;
    inbox->received += (size_t)more;
    return inbox->received == start + size ? INBOX_WHOLE : INBOX_WAITS;
}

InboxState inbox_fill(Inbox *inbox, int fd) {
    Message *message = &inbox->message;
    InboxState state = read_part(inbox, fd, message, 0, sizeof *message);
    if (state != INBOX_WHOLE || message->kind != MESSAGE_PICTURE) return state;
    if (!inbox->picture)
        inbox->picture =
            rt_image_new(message->status.columns, message->status.rows, &(RtError){{0}});
    if (!inbox->picture) return INBOX_BROKEN;
    size_t size = size_of_pixels(inbox->picture);
    state = read_part(inbox, fd, rt_image_pixels(inbox->picture), sizeof *message, size);
    if (state != INBOX_WHOLE || !message->has_exact_layer) return state;
    RtImage *exact = rt_image_add_exact(inbox->picture, &(RtError){{0}});
    return exact ? read_part(inbox, fd, rt_image_pixels(exact), sizeof *message + size, size)
                 : INBOX_BROKEN;
}

void inbox_clear(Inbox *inbox) {
    rt_image_release(inbox->picture);
    inbox->picture = NULL;
    inbox->received = 0;
}
