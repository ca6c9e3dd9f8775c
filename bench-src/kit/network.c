#include "kit/network.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "peer/client.h"
#include "platform/sockets.h"

enum { SERVE_HOURS = 12 };

// Connecting a datagram socket sends nothing, and has the system choose the route.
static char *own_address_towards(const char *option, const char *other) {
    Address address = address_with_port(address_parse(option, other), 1), own;
    socklen_t size = sizeof own;
    int fd = CHECK(socket_open(address.any.sa_family, SOCK_DGRAM, 0));
    if (connect(fd, &address.any, address_size(&address)) < 0)
        bad_usage("this machine has no route to %s (%s). Give %s an address on a network that "
                  "both are on",
                  other, strerror(errno), option);
    CHECK(getsockname(fd, &own.any, &size));
    CHECK(close(fd));
    return address_text(&own);
}

int serve(const char *client, const char *port) {
    char *own = own_address_towards("--serve", client);
    fprintf(stderr,
            "Serving %s until Ctrl-C, for %d hours at most. Run the kit there with --peer %s\n",
            client, SERVE_HOURS, own);
    char *line = formatted("peer --listen %s --client %s --port %s --deadline %d", own, client,
                           port, SERVE_HOURS * 3600);
    char *argv[16], *rest = NULL;
    int argc = 0;
    while ((argv[argc] = strtok_r(argc ? NULL : line, " ", &rest)))
        argc++;
    return command_named("peer")->run(argc, argv);
}

void use_peer(const char *server, const char *port) {
    char *own = own_address_towards("--peer", server);
    fprintf(stderr, "Calling %s, where a kit must be running with --serve %s\n", server, own);
    series_add(settings(), formatted("peer_address=%s", server));
    series_add(settings(), formatted("peer_port=%s", port));
    series_add(settings(), formatted("local_address=%s", own));
    shared_state_use(allocate(1, sizeof(SharedState))); // where a round would note a failure
    Peer peer = peer_connect();
    peer_close(&peer);
    shared_state_use(NULL);
}
