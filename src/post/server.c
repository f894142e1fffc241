#include "post/server.h"
#include <errno.h>
#include <sys/socket.h>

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
