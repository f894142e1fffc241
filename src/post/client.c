#include "post/client.h"
#include "base/memory.h"
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define LIBRARY "libOpenImageDenoise.so.2"

enum { MILLISECONDS_BETWEEN_LOOKS = 50 };

void client_stop(Client *client) {
    if (!client->server.id) return;
    kill(client->server.id, SIGKILL);
    process_finish(&client->server, &(RtError){{0}});
    *client = (Client){0};
}

static bool ended_early(RtError *error) {
    return FAIL(error, "its process ended early, perhaps for want of memory");
}

static bool take_answer(const Client *client, RtWatcher watcher, RtError *error) {
    struct pollfd answer = {.fd = client->server.input, .events = POLLIN};
    while (poll(&answer, 1, MILLISECONDS_BETWEEN_LOOKS) <= 0)
        if (watcher.keep_going && !watcher.keep_going(watcher.context))
            return FAIL(error, "it was cancelled");
    if (!receive_all(client->server.input, error, sizeof *error)) return ended_early(error);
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

static bool lacks_library(const RtError *cause, RtError *error) {
    return FAIL(
        error,
        "'denoise' needs Open Image Denoise 2: install it with `micromamba create -p ~/oidn "
        "-c conda-forge openimagedenoise`, and set RTLUA_OIDN=~/oidn (%s)",
        cause->message);
}

bool client_start(Client *client, int threads, RtError *error) {
    if (client->server.id) return true;
    char library[PATH_MAX], count[16];
    RtError cause;
    if (!find_library(library, &cause)) return lacks_library(&cause, error);
    snprintf(count, sizeof count, "%d", threads);
    const char *words[] = {DENOISER->name, library, count, NULL};
    Process server;
    if (!process_start(&server, words, DENOISER, NULL, NULL, &cause))
        return FAIL(error, "cannot denoise: %s", cause.message);
    client->server = server;
    if (take_answer(client, (RtWatcher){0}, &cause)) return true;
    client_stop(client);
    return lacks_library(&cause, error);
}

RtImage *client_filter(Client *client, Input filtered, const RtImage *const inputs[INPUTS],
                       RtWatcher watcher, RtError *error) {
    DenoiseRequest request = {inputs[filtered]->width, inputs[filtered]->height, filtered};
    RtImage *result = image_new_clear(request.width, request.height, error);
    if (!result) return NULL;
    size_t size = image_area(result) * sizeof(RtPixel);
    bool sent = send_all(client->server.input, &request, sizeof request);
    for (int i = 0; sent && i < INPUTS; i++)
        sent = !request_has(request, i) || send_all(client->server.input, inputs[i]->pixels, size);
    RtError cause;
    if (take_answer(client, watcher, &cause) &&
        (receive_all(client->server.input, result->pixels, size) || ended_early(&cause)))
        return result;
    error_set(error, "Open Image Denoise failed: %s", cause.message);
    client_stop(client);
    rt_image_release(result);
    return NULL;
}
