#include "peer/lobby.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "peer/wire.h"

Lobby lobby_open(Address address, Address client) {
    Lobby lobby = {.address = address, .client = client};
    int type = SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK;
    lobby.listener = CHECK(socket(address.any.sa_family, type, 0));
    wire_set_option(lobby.listener, SOL_SOCKET, SO_REUSEADDR, 1);
    // Connections inherit this, so part of a greeting wakes nobody.
    wire_set_option(lobby.listener, SOL_SOCKET, SO_RCVLOWAT, GREETING_BYTES);
    socklen_t size = address_size(&address);
    if (bind(lobby.listener, &address.any, size) < 0 || listen(lobby.listener, SOMAXCONN) < 0) {
        const char *cause = errno == EADDRINUSE      ? "another program has taken that port"
                            : errno == EADDRNOTAVAIL ? "this host does not have that address"
                                                     : strerror(errno);
        fail("cannot listen on %s port %u: %s", address_text(&address), address_port(&address),
             cause);
    }
    CHECK(getsockname(lobby.listener, &lobby.address.any, &size));
    return lobby;
}

static int unseat(Lobby *lobby, size_t seat) {
    int fd = lobby->seats[seat];
    lobby->seated--;
    memmove(&lobby->seats[seat], &lobby->seats[seat + 1], (lobby->seated - seat) * sizeof fd);
    return fd;
}

static void admit(Lobby *lobby) {
    Address visitor;
    socklen_t size = sizeof visitor;
    int fd = accept4(lobby->listener, &visitor.any, &size, SOCK_CLOEXEC);
    if (fd < 0 && (errno == EMFILE || errno == ENFILE))
        fail_errno("accepting a connection");
    if (fd < 0) // the visitor has left already
        return;
    if (!address_same_host(&visitor, &lobby->client) || !wire_send(fd, GREETING, GREETING_BYTES)) {
        CHECK(close(fd));
        return;
    }
    if (lobby->seated == LOBBY_SEATS)
        CHECK(close(unseat(lobby, 0)));
    lobby->seats[lobby->seated++] = fd;
    lobby->admitted++;
}

int lobby_next(Lobby *lobby, int watched) {
    enum { WATCHED, LISTENER, FIRST_SEAT };
    struct pollfd ready[FIRST_SEAT + LOBBY_SEATS] = {
        [WATCHED] = {.fd = watched, .events = POLLIN},
        [LISTENER] = {.fd = lobby->listener, .events = POLLIN},
    };
    for (;;) {
        for (size_t seat = 0; seat < lobby->seated; seat++)
            ready[FIRST_SEAT + seat] = (struct pollfd){.fd = lobby->seats[seat], .events = POLLIN};
        CHECK(poll(ready, FIRST_SEAT + lobby->seated, -1));
        for (size_t seat = 0; seat < lobby->seated; seat++)
            if (ready[FIRST_SEAT + seat].revents)
                return unseat(lobby, seat);
        if (ready[WATCHED].revents)
            return -1;
        admit(lobby);
    }
}

bool lobby_hears_greeting(int fd) {
    char greeting[GREETING_BYTES];
    return recv(fd, greeting, sizeof greeting, MSG_DONTWAIT) == sizeof greeting &&
           memcmp(greeting, GREETING, sizeof greeting) == 0;
}

void lobby_close(Lobby *lobby) {
    CHECK(close(lobby->listener));
    while (lobby->seated)
        CHECK(close(unseat(lobby, 0)));
}
