/* HTTP, by libmicrohttpd, on the caller's thread.
 *
 *     GET  /, and the page's other files
 *     GET  /state?after=VERSION     JSON, as soon as its version is another, or after a second
 *     GET  /image.png, /view.png    the picture so far; the second is smaller if coarse or huge
 *     GET  /value?x=&y=             a pixel's red, green, blue and alpha
 *     POST /set?NAME=VALUE          see steer.c */
#pragma once

#include "preview/session.h"

typedef struct {
    struct MHD_Daemon *daemon;
    int port;
    int events; /* becomes readable when there is work */
    Session *session;
    List waiting; /* the connections that wait for news */
    unsigned version;
    double last_wake;
} Server;

/* The server must stay where it is. */
bool server_open(Server *server, Session *session, int port, RtError *error);
void server_run(Server *server);
void server_close(Server *server);

/* Whether it has work that no event will tell of. */
bool server_is_busy(const Server *server);

/* In listen.c: a socket on 127.0.0.1, or -1. Sets `*port` to the one that it got. */
int listen_locally(int *port, RtError *error);

/* Whether a request comes from the page itself, or from no web page at all. Each header may be
 * NULL. `site` is Sec-Fetch-Site. */
bool is_own_request(const char *host, const char *origin, const char *site, bool opens_page);
