#include "post/client.h"
#include "base/child.h"
#include "base/memory.h"
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIBRARY "libOpenImageDenoise.so.2"

enum { MILLISECONDS_BETWEEN_LOOKS = 50 };

void client_stop(Client *client) {
    if (!client->server) return;
    close(client->socket);
    kill(client->server, SIGKILL);
    child_wait(client->server);
    *client = (Client){0};
}

static bool ended_early(RtError *error) {
    return FAIL(error, "its process ended early, perhaps for want of memory");
}

static bool take_answer(const Client *client, RtWatcher watcher, RtError *error) {
    struct pollfd answer = {.fd = client->socket, .events = POLLIN};
    while (poll(&answer, 1, MILLISECONDS_BETWEEN_LOOKS) <= 0)
        if (watcher.keep_going && !watcher.keep_going(watcher.context))
            return FAIL(error, "it was cancelled");
    if (!receive_all(client->socket, error, sizeof *error)) return ended_early(error);
    return !error->message[0];
}

/* `place` is the file, its folder, or the folder above that. False if it is none of those. */
static bool find_in(const char *place, char path[PATH_MAX]) {
    static const char *const ENDINGS[] = {"", "/" LIBRARY, "/lib/" LIBRARY};
    for (size_t i = 0; place && *place && i < COUNT_OF(ENDINGS); i++) {
        struct stat status;
        snprintf(path, PATH_MAX, "%s%s%s", *place == '/' ? "" : "./", place, ENDINGS[i]);
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) return true;
    }
    return false;
}

/* Where RTLUA_OIDN says, or in conda's active environment, or else a name for the loader. */
static bool find_library(char path[PATH_MAX], RtError *error) {
    const char *chosen = getenv("RTLUA_OIDN");
    if (chosen && *chosen)
        return find_in(chosen, path) ||
               FAIL(error, "it is now '%s', which has no " LIBRARY, chosen);
    if (!find_in(getenv("CONDA_PREFIX"), path)) snprintf(path, PATH_MAX, LIBRARY);
    return true;
}

/* What the library prints is not the host's to show. */
static bool start_server(const char *library, int threads, int socket, pid_t *server,
                         RtError *error) {
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    const char *words[] = {DENOISER->name, library, count, NULL};
    int log = memory_file("log");
    if (log < 0) return FAIL(error, "%s", strerror(errno));
    bool started = child_start(&(Launch){words, DENOISER, socket, log}, server, error);
    close(log);
    return started;
}

static bool spawn(Client *client, const char *library, int threads, RtError *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return FAIL(error, "%s", strerror(errno));
    pid_t server = 0;
    bool started = start_server(library, threads, ends[1], &server, error);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return false;
    }
    *client = (Client){server, ends[0]};
    if (take_answer(client, (RtWatcher){0}, error)) return true;
    client_stop(client);
    return false;
}

bool client_start(Client *client, int threads, RtError *error) {
    char library[PATH_MAX];
    RtError cause;
    if (client->server ||
        (find_library(library, &cause) && spawn(client, library, threads, &cause)))
        return true;
    return FAIL(
        error,
        "'denoise' needs Open Image Denoise 2: install it with `micromamba create -p ~/oidn "
        "-c conda-forge openimagedenoise`, and set RTLUA_OIDN=~/oidn (%s)",
        cause.message);
}

RtImage *client_filter(Client *client, const RtImage *const inputs[INPUTS], RtWatcher watcher,
                       RtError *error) {
    Request request = {inputs[0]->width, inputs[0]->height};
    RtImage *result = image_new_clear(request.width, request.height, error);
    if (!result) return NULL;
    size_t size = image_area(result) * sizeof(RtPixel);
    bool sent = send_all(client->socket, &request, sizeof request);
    for (int i = 0; sent && i < INPUTS; i++)
        sent = send_all(client->socket, inputs[i]->pixels, size);
    RtError cause;
    if (take_answer(client, watcher, &cause) &&
        (receive_all(client->socket, result->pixels, size) || ended_early(&cause)))
        return result;
    error_set(error, "Open Image Denoise failed: %s", cause.message);
    client_stop(client);
    rt_image_release(result);
    return NULL;
}
