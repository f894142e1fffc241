/* Who may reach the preview. */
#include "preview/preview.h"
#include "preview/server.h"
#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Always the same one, so that a tab that is left open finds the next preview. */
enum { FIRST_CHOICE = 7370 };

static bool bind_to(int listener, struct sockaddr_in *address, int port) {
    *address =
        (struct sockaddr_in){AF_INET, htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return bind(listener, (struct sockaddr *)address, sizeof *address) == 0;
}

int listen_locally(int *port, RtError *error) {
    struct sockaddr_in address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool ok = listener >= 0 &&
              setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
              (*port == USUAL_PORT
                   ? bind_to(listener, &address, FIRST_CHOICE) || bind_to(listener, &address, 0)
                   : bind_to(listener, &address, *port)) &&
              listen(listener, SOMAXCONN) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0;
    if (ok) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    if (errno == EADDRINUSE)
        error_set(error,
                  "port %d is already in use: give another, or plain --preview for any free one",
                  *port);
    else
        error_set(error, "cannot listen on 127.0.0.1: %s", strerror(errno));
    if (listener >= 0) close(listener);
    return -1;
}

/* Another site can point a name of its own at this machine, so only these two count. The port may
 * be any, because it differs at the far end of an SSH tunnel. */
static bool is_local(const char *host) {
    size_t length = strcspn(host, ":");
    const char *port = host + length + (host[length] == ':');
    return length == strlen("localhost") && strspn(port, "0123456789") == strlen(port) &&
           (strncasecmp(host, "localhost", length) == 0 || strncmp(host, "127.0.0.1", length) == 0);
}

bool is_own_request(const char *host, const char *origin, const char *site, bool opens_page) {
    static const char SCHEME[] = "http://";
    if (!host || !is_local(host)) return false;
    if (origin && (strncmp(origin, SCHEME, strlen(SCHEME)) != 0 ||
                   strcasecmp(origin + strlen(SCHEME), host) != 0))
        return false;
    /* An <img> on another page sends no Origin. A link from one may open the page, and no more. */
    return !site || strcmp(site, "same-origin") == 0 || strcmp(site, "none") == 0 || opens_page;
}
