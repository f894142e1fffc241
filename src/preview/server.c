#include "preview/server.h"
#include "base/clock.h"
#include "base/embedded.h"
#include "base/path.h"
#include "preview/replies.h"
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

typedef struct MHD_Connection Connection;
typedef enum MHD_Result Outcome;

extern const EmbeddedFile PAGE_FILES[];

static Outcome reply(Connection *connection, unsigned status, const char *type, const void *bytes,
                     size_t size) {
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy",
         "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
    };
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (!response) return MHD_NO;
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    Outcome outcome = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return outcome;
}

static Outcome reply_text(Connection *connection, unsigned status, const char *text) {
    return reply(connection, status, "text/plain; charset=utf-8", text, strlen(text));
}

static Outcome reply_body(Connection *connection, const char *type, Body body) {
    if (!body.bytes) return reply_text(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, "out of memory");
    Outcome outcome = reply(connection, MHD_HTTP_OK, type, body.bytes, body.size);
    free(body.bytes);
    return outcome;
}

static const char *header(Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* -1 if it is not there. */
static long whole_field(Connection *connection, const char *name) {
    const char *text = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
    return text ? strtol(text, NULL, 10) : -1;
}

/* The request is handled again when the connection wakes. */
static Outcome wait_for_news(Server *server, Connection *connection) {
    if (!list_add(&server->waiting, &connection, sizeof(Connection *), &(RtError){{0}}))
        return MHD_NO;
    MHD_suspend_connection(connection);
    return MHD_YES;
}

static void wake_all(Server *server) {
    for (size_t i = 0; i < server->waiting.count; i++)
        MHD_resume_connection(((Connection **)server->waiting.items)[i]);
    server->waiting.count = 0;
    server->version = server->session->version;
    server->last_wake = clock_seconds();
}

static Outcome serve_file(Connection *connection, const char *path) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + (path[0] == '/');
    for (const EmbeddedFile *file = PAGE_FILES; file->name; file++)
        for (size_t i = 0; strcmp(file->name, name) == 0 && i < COUNT_OF(types); i++)
            if (strcmp(path_extension(name), types[i][0]) == 0)
                return reply(connection, MHD_HTTP_OK, types[i][1], file->bytes, file->size);
    return reply_text(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}

static Outcome serve_value(const Session *session, Connection *connection) {
    long x = whole_field(connection, "x"), y = whole_field(connection, "y");
    if (x < 0 || y < 0 || x >= session->status.width || y >= session->status.height)
        return reply_text(connection, MHD_HTTP_BAD_REQUEST, "there is no such pixel");
    return reply_body(connection, "application/json", value_json(session, (int)x, (int)y));
}

static Outcome serve(Server *server, Connection *connection, const char *path, bool has_waited) {
    const Session *session = server->session;
    bool is_image = strcmp(path, "/image.png") == 0;
    if (strcmp(path, "/value") == 0) return serve_value(session, connection);
    if (strcmp(path, "/state") == 0) {
        if (!has_waited && whole_field(connection, "after") == session->version)
            return wait_for_news(server, connection);
        return reply_body(connection, "application/json", state_json(session));
    }
    if (!is_image && strcmp(path, "/view.png") != 0) return serve_file(connection, path);
    if (session->picture)
        return reply_body(connection, "image/png", picture_png(session, is_image));
    if (!session->problem.message[0]) return wait_for_news(server, connection);
    return reply_text(connection, MHD_HTTP_SERVICE_UNAVAILABLE, session->problem.message);
}

typedef struct {
    Session *session;
    RtError error;
} Setting;

static Outcome set_field(void *context, enum MHD_ValueKind kind, const char *name,
                         const char *value) {
    (void)kind;
    Setting *setting = context;
    return steer(setting->session, name, value ? value : "", &setting->error) ? MHD_YES : MHD_NO;
}

static Outcome take_settings(Session *session, Connection *connection) {
    Setting setting = {.session = session};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, set_field, &setting);
    if (setting.error.message[0])
        return reply_text(connection, MHD_HTTP_BAD_REQUEST, setting.error.message);
    return reply_body(connection, "application/json", state_json(session));
}

/* It is called for a request's headers, then for its body, and again after each wait. `*calls`
 * belongs to the request, and tells these apart. */
static Outcome handle(void *context, Connection *connection, const char *path, const char *method,
                      const char *version, const char *upload, size_t *upload_size, void **calls) {
    (void)version;
    (void)upload;
    Server *server = context;
    bool is_first = !*calls, has_waited = *calls == connection;
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    if (!is_own_request(header(connection, "Host"), header(connection, "Origin"),
                        header(connection, "Sec-Fetch-Site"), reads && strcmp(path, "/") == 0))
        return reply_text(connection, MHD_HTTP_FORBIDDEN, "only the preview's own page may ask");
    *calls = server;
    if (is_first || *upload_size) {
        *upload_size = 0;
        return MHD_YES;
    }
    *calls = connection;
    if (reads) return serve(server, connection, path, has_waited);
    if (strcmp(method, "POST") == 0 && strcmp(path, "/set") == 0)
        return take_settings(server->session, connection);
    return reply_text(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "there is no such request");
}

bool server_open(Server *server, Session *session, int port, RtError *error) {
    int listener = listen_locally(&port, error);
    if (listener < 0) return false;
    *server = (Server){.port = port, .session = session};
    server->daemon = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                                      handle, server, MHD_OPTION_LISTEN_SOCKET, listener,
                                      MHD_OPTION_CONNECTION_TIMEOUT, 60U, MHD_OPTION_END);
    if (!server->daemon) return FAIL(error, "cannot start the preview's server");
    server->events = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    return true;
}

void server_run(Server *server) {
    if (server->version != server->session->version || clock_seconds() - server->last_wake > 1)
        wake_all(server);
    MHD_run(server->daemon);
}

bool server_is_busy(const Server *server) {
    MHD_UNSIGNED_LONG_LONG wait = 0;
    return server->version != server->session->version ||
           (MHD_get_timeout(server->daemon, &wait) == MHD_YES && wait == 0);
}

void server_close(Server *server) {
    wake_all(server);
    MHD_stop_daemon(server->daemon);
    free(server->waiting.items);
}
