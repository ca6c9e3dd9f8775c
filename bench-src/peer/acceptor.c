#include "peer/acceptor.h"

#include <unistd.h>

#include "harness/outcome.h"
#include "peer/dial.h"
#include "peer/listener.h"
#include "peer/service.h"
#include "platform/tcp_counts.h"

static void accept_until_told(Listener *listener, int control) {
    for (int fd; (fd = listener_next(listener, control)) >= 0;)
        CHECK(close(fd));
    if (!wire_await_signal(control))
        _exit(0);
}

static void serve_accept(PeerCall *call) {
    Listener listener = listener_open(call->side, call->client);
    peer_reply_count(call, "port", address_port(&listener.address));
    peer_reply_now(call);
    accept_until_told(&listener, call->fd);

    uint64_t accepted = listener.accepted, before, after;
    bool counted = tcp_count("PassiveOpens", &before);
    peer_reply_now(call);
    accept_until_told(&listener, call->fd);
    peer_reply_count(call, "accepted", listener.accepted - accepted);
    if (counted && tcp_count("PassiveOpens", &after))
        peer_reply_count(call, "passive_opens", after - before);
    listener_close(&listener);
}

static Series next_step(Peer *peer) {
    if (!wire_signal(peer->fd))
        peer_lost(peer);
    return peer_await(peer);
}

Address acceptor_start(Peer *peer) {
    Series reply = peer_ask(peer, 0, "accept");
    Address side = address_with_port(peer->address, (unsigned)series_number(&reply, "port"));
    CHECK(close(dial(&side, &peer->local)));
    next_step(peer);
    return side;
}

Series acceptor_stop(Peer *peer) {
    return next_step(peer);
}

PEER_SERVICE(accept, serve_accept)
