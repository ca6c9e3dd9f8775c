#include "peer/client.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "peer/dial.h"
#include "peer/listener.h"
#include "peer/service.h"

void peer_lost(const Peer *peer) {
    dial_lost(&peer->address);
}

static Peer connect_to(Address address, Address local, pid_t process) {
    Peer peer = {dial(&address, &local), address, local, process};
    wire_send_at_once(peer.fd, true);
    wire_watch(peer.fd);
    if (!wire_send(peer.fd, GREETING, GREETING_BYTES))
        peer_lost(&peer);
    return peer;
}

Peer peer_connect(void) {
    const char *server = series_text_or(settings(), "peer_address", NULL);
    if (!server)
        skip("%s", series_text_or(settings(), "peer_problem",
                                  "there is no server. To name one, put a second host in the "
                                  "inventory's server group"));
    Address address = address_parse("peer_address", server);
    Address local = address_parse("local_address", series_text(settings(), "local_address"));
    if (address.any.sa_family != local.any.sa_family)
        bad_usage("peer_address and local_address must both be IPv4, or both IPv6");
    unsigned port = (unsigned)series_number_in(settings(), "peer_port", 1, UINT16_MAX - 1);
    return connect_to(address_with_port(address, port), local, 0);
}

static void *serve_one(void *state) {
    Listener *listener = state;
    int fd;
    sample_begin(NULL, 0);
    while (!greeting_received(fd = listener_next(listener, -1)))
        CHECK(close(fd));
    listener_close(listener);
    peer_serve(fd, listener->client, listener->client);
}

static Peer connect_on_loopback(void) {
    Address host = address_parse("loopback", "127.0.0.1");
    Listener listener = listener_open(host, host);
    pid_t process = start_child(serve_one, &listener, sizeof listener);
    listener_close(&listener);
    return connect_to(listener.address, host, process);
}

Peer peer_connect_on_path(const Series *series) {
    bool remote = SERIES_CHOICE(series, "path", "loopback", "remote");
    return remote ? peer_connect() : connect_on_loopback();
}

void peer_close(Peer *peer) {
    CHECK(close(peer->fd));
    // Reaped, so that its CPU time counts as ours and not as other load.
    if (peer->process)
        wait_for(peer->process);
}

static char *receive_reply(Peer *peer, Series *reply) {
    static const char error_prefix[] = "osmeter-bench: ";
    char line[LINE_BYTES], *rest = line;
    *reply = (Series){0};
    if (!wire_receive_line(peer->fd, line))
        peer_lost(peer);
    if (strncmp(line, error_prefix, sizeof error_prefix - 1) == 0)
        return formatted("on the peer at %s: %s", address_text(&peer->address),
                         line + sizeof error_prefix - 1);
    if (strcmp(strsep(&rest, "\t"), "ok") != 0) {
        errno = EPROTO;
        peer_lost(peer);
    }
    while (rest)
        series_add(reply, strsep(&rest, "\t"));
    return NULL;
}

__attribute__((format(printf, 4, 0))) static char *
exchange(Peer *peer, unsigned limit_s, Series *reply, const char *format, va_list arguments) {
    char line[LINE_BYTES];
    size_t length = (size_t)CHECK(vsnprintf(line, sizeof line, format, arguments));
    if (length >= sizeof line || strchr(line, '\n'))
        fail("a request to the peer must be one short line: %.80s", line);
    line[length++] = '\n';
    if (!wire_send(peer->fd, line, length))
        peer_lost(peer);
    if (limit_s)
        wire_limit_silence(peer->fd, limit_s * 1000);
    char *error = receive_reply(peer, reply);
    wire_limit_silence(peer->fd, SILENCE_LIMIT_MS);
    return error;
}

char *peer_try(Peer *peer, unsigned limit_s, Series *reply, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *error = exchange(peer, limit_s, reply, format, arguments);
    va_end(arguments);
    return error;
}

Series peer_ask(Peer *peer, unsigned limit_s, const char *format, ...) {
    Series reply;
    va_list arguments;
    va_start(arguments, format);
    char *error = exchange(peer, limit_s, &reply, format, arguments);
    va_end(arguments);
    if (error)
        fail("%s", error);
    return reply;
}

Series peer_await(Peer *peer) {
    Series reply;
    char *error = receive_reply(peer, &reply);
    if (error)
        fail("%s", error);
    return reply;
}

void peer_sample_counts(const Series *reply) {
    for (size_t i = 0; i < reply->count; i++)
        sample_count(reply->pairs[i].key, series_number(reply, reply->pairs[i].key));
}
