#include "peer/listener.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "peer/wire.h"

Listener listener_open(Address address, Address client) {
    Listener listener = {.address = address, .client = client};
    listener.fd = CHECK(socket_open(address.any.sa_family, SOCK_STREAM, 0));
    socket_never_block(listener.fd);
    wire_set_option(listener.fd, SOL_SOCKET, SO_REUSEADDR, 1);
    // Connections inherit this, so part of a greeting wakes nobody.
    socket_wake_at(listener.fd, GREETING_BYTES);
    socklen_t size = address_size(&address);
    if (bind(listener.fd, &address.any, size) < 0 || listen(listener.fd, SOMAXCONN) < 0) {
        const char *cause = errno == EADDRINUSE      ? "another program has taken that port"
                            : errno == EADDRNOTAVAIL ? "this host does not have that address"
                                                     : strerror(errno);
        fail("cannot listen on %s port %u: %s", address_text(&address), address_port(&address),
             cause);
    }
    CHECK(getsockname(listener.fd, &listener.address.any, &size));
    return listener;
}

static int take_pending(Listener *listener, size_t index) {
    int fd = listener->pending[index];
    listener->pending_count--;
    memmove(&listener->pending[index], &listener->pending[index + 1],
            (listener->pending_count - index) * sizeof fd);
    return fd;
}

static void accept_one(Listener *listener) {
    Address remote;
    socklen_t size = sizeof remote;
    int fd = socket_accept(listener->fd, &remote.any, &size);
    if (fd < 0 && (errno == EMFILE || errno == ENFILE))
        fail_errno("accepting a connection");
    if (fd < 0) // the other end has closed already
        return;
    if (!address_same_host(&remote, &listener->client) ||
        !wire_send(fd, GREETING, GREETING_BYTES)) {
        CHECK(close(fd));
        return;
    }
    if (listener->pending_count == MOST_PENDING)
        CHECK(close(take_pending(listener, 0)));
    listener->pending[listener->pending_count++] = fd;
    listener->accepted++;
}

int listener_next(Listener *listener, int watched) {
    enum { WATCHED, LISTENER, FIRST_PENDING };
    struct pollfd ready[FIRST_PENDING + MOST_PENDING] = {
        [WATCHED] = {.fd = watched, .events = POLLIN},
        [LISTENER] = {.fd = listener->fd, .events = POLLIN},
    };
    for (;;) {
        for (size_t index = 0; index < listener->pending_count; index++)
            ready[FIRST_PENDING + index] =
                (struct pollfd){.fd = listener->pending[index], .events = POLLIN};
        CHECK(poll(ready, (nfds_t)(FIRST_PENDING + listener->pending_count), -1));
        for (size_t index = 0; index < listener->pending_count; index++)
            if (ready[FIRST_PENDING + index].revents)
                return take_pending(listener, index);
        if (ready[WATCHED].revents)
            return -1;
        accept_one(listener);
    }
}

bool greeting_received(int fd) {
    char greeting[GREETING_BYTES];
    return recv(fd, greeting, sizeof greeting, MSG_DONTWAIT) == sizeof greeting &&
           memcmp(greeting, GREETING, sizeof greeting) == 0;
}

void listener_close(Listener *listener) {
    CHECK(close(listener->fd));
    while (listener->pending_count)
        CHECK(close(take_pending(listener, 0)));
}
