/* The program that post/server.h describes. */
#include "post/server.h"
#include "post/server/oidn.h"
#include "rtlua/image.h"
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* There is a filter for each input. It is kept, and sets itself up again only for another size. */
typedef struct {
    Oidn oidn;
    OidnDevice *device;
    OidnFilter *filters[INPUTS];
    DenoiseRequest size;
    RtPixel *images[INPUTS + 1]; /* the last is the result */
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
    for (int i = 0; i < INPUTS; i++) {
        server->filters[i] = oidn->new_filter(server->device, "RT");
        if (!went_well(server, error)) return false;
        oidn->set_monitor(server->filters[i], is_awaited, NULL);
    }
    oidn->set_bool(server->filters[INPUT_COLOR], "hdr", true);
    /* Taking the guides for noisy washes fine textures out, so noisy ones are filtered first. */
    oidn->set_bool(server->filters[INPUT_COLOR], "cleanAux", true);
    return true;
}

static size_t bytes_in(DenoiseRequest size) {
    return (size_t)size.width * (size_t)size.height * sizeof(RtPixel);
}

static bool fit(Server *server, DenoiseRequest size, RtError *error) {
    static const char *const NAMES[] = {"color", "albedo", "normal", "output"};
    bool is_new = size.width != server->size.width || size.height != server->size.height;
    for (int i = 0; is_new && i <= INPUTS; i++) {
        free(server->images[i]);
        server->images[i] = calloc(1, bytes_in(size));
        if (!server->images[i]) return FAIL(error, "out of memory");
        for (Input filter = 0; filter < INPUTS; filter++)
            if (i == INPUTS || request_has((DenoiseRequest){.filtered = filter}, i))
                server->oidn.set_image(server->filters[filter], NAMES[i], server->images[i],
                                       OIDN_FORMAT_FLOAT3, (size_t)size.width, (size_t)size.height,
                                       0, sizeof(RtPixel), 0);
    }
    server->size = size;
    return true;
}

static bool serve_one(Server *server, RtError *error) {
    DenoiseRequest request;
    if (!receive_all(STDIN_FILENO, &request, sizeof request) || !fit(server, request, error))
        return false;
    size_t size = bytes_in(request);
    for (int i = 0; i < INPUTS; i++)
        if (request_has(request, i) && !receive_all(STDIN_FILENO, server->images[i], size))
            return false;
    server->oidn.commit_filter(server->filters[request.filtered]);
    server->oidn.execute_filter(server->filters[request.filtered]);
    for (size_t i = 0; i < size / sizeof(RtPixel); i++) server->images[INPUTS][i].a = 1;
    return went_well(server, error) && send_all(STDIN_FILENO, error, sizeof *error) &&
           send_all(STDIN_FILENO, server->images[INPUTS], size);
}

/* A pipe that the client has open would never end while this process held it too. */
static void close_inherited_files(void) {
    enum { MOST_FILES = 4096 };
    for (int file = STDERR_FILENO + 1; file < MOST_FILES; file++) close(file);
}

int main(int argc, char **argv) {
    if (argc != 3) return EXIT_FAILURE;
    close_inherited_files();
    signal(SIGINT, SIG_IGN); /* Ctrl-C is for the client, which may well go on */
    Server server = {0};
    RtError error = {{0}};
    bool ok = oidn_load(&server.oidn, argv[1], &error) &&
              set_up(&server, (int)strtol(argv[2], NULL, 10), &error) &&
              send_all(STDIN_FILENO, &error, sizeof error);
    while (ok) ok = serve_one(&server, &error);
    send_all(STDIN_FILENO, &error, sizeof error);
    _exit(EXIT_SUCCESS); /* the library's threads are still there */
}
