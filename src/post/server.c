#include "post/server.h"
#include "image/image.h"
#include "post/oidn.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

const char SERVER_NAME[] = "rtlua-denoiser";

bool send_all(int socket, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t more = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (more < 0 && errno != EINTR) return false;
        if (more > 0) done += (size_t)more;
    }
    return true;
}

bool receive_all(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t more = recv(socket, (char *)bytes + done, size - done, 0);
        if (more == 0 || (more < 0 && errno != EINTR)) return false;
        if (more > 0) done += (size_t)more;
    }
    return true;
}

/* The filter is kept, and sets itself up again only for another size. */
typedef struct {
    Oidn oidn;
    OidnDevice *device;
    OidnFilter *filter;
    RtImage *images[INPUTS + 1]; /* the last is the result */
} Server;

static bool went_well(const Server *server, RtError *error) {
    const char *message = NULL;
    return server->oidn.get_error(server->device, &message) == 0 ||
           FAIL(error, "%s", message ? message : "it gives no cause");
}

/* Nothing comes while a request is in hand, except word that the client has gone. */
static bool is_awaited(void *unused, double share) {
    (void)unused;
    (void)share;
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0;
}

/* On the CPU, with threads that are not pinned, because other jobs may share the cores. */
static bool set_up(Server *server, int threads, RtError *error) {
    const Oidn *oidn = &server->oidn;
    server->device = oidn->new_device(OIDN_DEVICE_CPU);
    if (!went_well(server, error)) return false;
    oidn->set_device_int(server->device, "numThreads", threads);
    oidn->set_device_int(server->device, "setAffinity", 0);
    oidn->commit_device(server->device);
    server->filter = oidn->new_filter(server->device, "RT");
    if (!went_well(server, error)) return false;
    oidn->set_bool(server->filter, "hdr", true);
    /* The guides have many samples. Taking them for noisy washes fine textures out. */
    oidn->set_bool(server->filter, "cleanAux", true);
    oidn->set_monitor(server->filter, is_awaited, NULL);
    return true;
}

static bool fit(Server *server, Request request, RtError *error) {
    static const char *const NAMES[] = {"color", "albedo", "normal", "output"};
    for (int i = 0; i <= INPUTS; i++) {
        RtImage *image = server->images[i];
        if (image && image->width == request.width && image->height == request.height) continue;
        rt_image_release(image);
        image = server->images[i] = rt_image_new(request.width, request.height, error);
        if (!image) return false;
        server->oidn.set_image(server->filter, NAMES[i], image->pixels, OIDN_FORMAT_FLOAT3,
                               (size_t)image->width, (size_t)image->height, 0, sizeof(RtPixel), 0);
    }
    server->oidn.commit_filter(server->filter);
    return true;
}

static bool serve_one(Server *server, RtError *error) {
    Request request;
    if (!receive_all(STDIN_FILENO, &request, sizeof request) || !fit(server, request, error))
        return false;
    size_t size = image_area(server->images[0]) * sizeof(RtPixel);
    for (int i = 0; i < INPUTS; i++)
        if (!receive_all(STDIN_FILENO, server->images[i]->pixels, size)) return false;
    server->oidn.execute_filter(server->filter);
    return went_well(server, error) && send_all(STDIN_FILENO, error, sizeof *error) &&
           send_all(STDIN_FILENO, server->images[INPUTS]->pixels, size);
}

/* A pipe that the client has open would never end while this process held it too. */
static void close_inherited_files(void) {
    enum { MOST_FILES = 4096 };
    for (int file = STDERR_FILENO + 1; file < MOST_FILES; file++) close(file);
}

/* It runs before main(), so a program that links the core need do nothing to be a server. */
__attribute__((constructor)) static void serve_if_asked(int argc, char **argv) {
    if (argc != 3 || strcmp(argv[0], SERVER_NAME) != 0) return;
    close_inherited_files();
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for the client, which may well go on */
    Server server = {0};
    RtError error = {{0}};
    bool ok = oidn_load(&server.oidn, argv[1], &error) &&
              set_up(&server, (int)strtol(argv[2], NULL, 10), &error) &&
              send_all(STDIN_FILENO, &error, sizeof error);
    while (ok) ok = serve_one(&server, &error);
    send_all(STDIN_FILENO, &error, sizeof error);
    _exit(0);
}
