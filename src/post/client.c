#include "post/client.h"
#include "base/memory.h"
#include "base/path.h"
#include "post/oidn.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MILLISECONDS_BETWEEN_LOOKS = 50 };

void client_stop(Client *client) {
    if (!client->server) return;
    close(client->socket);
    kill(client->server, SIGKILL);
    while (waitpid(client->server, NULL, 0) < 0 && errno == EINTR) continue;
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

static bool spawn(Client *client, const char *library, int threads, char **environment,
                  RtError *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return FAIL(error, "%s", strerror(errno));
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    const char *words[] = {SERVER_NAME, library, count, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t server = 0;
    int problem =
        posix_spawn(&server, "/proc/self/exe", &actions, NULL, (char **)words, environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (problem) {
        close(ends[0]);
        return FAIL(error, "cannot start its process: %s", strerror(problem));
    }
    *client = (Client){server, ends[0]};
    if (take_answer(client, (RtWatcher){0}, error)) return true;
    client_stop(client);
    return false;
}

/* With the C++ library that lies beside it in place of the system's. AddressSanitizer, in a build
 * that has it, must be told to put up with that. */
static bool spawn_with_its_runtime(Client *client, const char *library, int threads,
                                   RtError *error) {
    static const char NAME[] = "LD_PRELOAD=";
    char preload[2 * PATH_MAX];
    snprintf(preload, sizeof preload, "%s%.*slibstdc++.so.6", NAME,
             (int)(path_name(library) - library), library);
    if (path_name(library) == library || access(preload + strlen(NAME), R_OK) != 0) return false;
    size_t count = 0;
    while (environ[count]) count++;
    char **environment = allocate(count + 3, sizeof *environment, error);
    if (!environment) return false;
    count = 0;
    environment[count++] = preload;
    environment[count++] = (char *)"ASAN_OPTIONS=verify_asan_link_order=0";
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, NAME, strlen(NAME)) != 0) environment[count++] = *entry;
    bool ok = spawn(client, library, threads, environment, error);
    free(environment);
    return ok;
}

bool client_start(Client *client, int threads, RtError *error) {
    char library[PATH_MAX];
    RtError cause;
    if (client->server ||
        (oidn_find(library, &cause) && (spawn(client, library, threads, environ, &cause) ||
                                        spawn_with_its_runtime(client, library, threads, &cause))))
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
