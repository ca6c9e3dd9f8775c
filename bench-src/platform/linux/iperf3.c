#include "peer/iperf3.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "peer/acceptor.h"
#include "peer/service.h"

enum { SERVER_LIMIT_S = 120, START_LIMIT_S = 10, GRACE_S = 8 };

// A connection would be taken for the start of the one test, so readiness is read from its output.
static void await_listening(int output) {
    char said[1024] = "";
    for (size_t length = 0; !strstr(said, "Server listening");) {
        if (CHECK(poll(&(struct pollfd){output, POLLIN, 0}, 1, START_LIMIT_S * 1000)) == 0)
            fail("iperf3's server hung as it started");
        ssize_t got = CHECK(read(output, said + length, sizeof said - 1 - length));
        if (got == 0)
            fail("iperf3's server did not start: %.*s", (int)strcspn(said, "\n"), said);
        length += (size_t)got;
    }
}

static void serve_iperf3(PeerCall *call) {
    // A loopback peer has no fixed second port, and is told one that was free a moment ago.
    uint64_t port = address_port(&call->side);
    if (port == 0)
        port = series_number_in(&call->arguments, "port", 1, UINT16_MAX);
    char *program = tool_require("iperf3", "iperf3");
    int output[2];
    CHECK(pipe2(output, O_CLOEXEC));
    pid_t server = fork_child();
    if (server == 0) {
        send_problems_by(NULL);
        CHECK(dup2(output[1], STDOUT_FILENO));
        CHECK(dup2(output[1], STDERR_FILENO));
        CHECK(setenv("LC_ALL", "C", 1));
        use_ordinary_priority();
        alarm(SERVER_LIMIT_S); // it outlasts the exec
        execute((char *const[]){program, "--server", "--one-off", "--forceflush", "--interval", "0",
                                "--bind", address_text(&call->side), "--port",
                                formatted("%" PRIu64, port), NULL});
    }
    CHECK(close(output[1]));
    await_listening(output[0]);
    peer_reply_now(call);

    // Until the client says that its run is over, or is gone.
    wire_await_signal(call->fd);
    kill_child(server);
    CHECK(close(output[0]));
}

void iperf3_run(Peer *peer, bool reverse, size_t payload_bytes, uint64_t total_bytes,
                double expected_s) {
    char *program = tool_require("iperf3", "iperf3");
    // iperf3 itself would wait two minutes for a blocked port.
    Address side = acceptor_start(peer);
    acceptor_stop(peer);
    Series reply;
    char *error = peer_try(peer, 2 * START_LIMIT_S, &reply, "iperf3 port=%u", address_port(&side));
    if (error)
        skip("%s", error);

    // iperf3 spins while it waits, which at real-time priority starves its other end.
    use_ordinary_priority();
    // From 3.16 it looks at its byte count only when a report is due, and without reports never
    // ends. Its sender would stop at the count and idle until then, and that time would lower the
    // figure; in bursts of one write, with no limit on the rate, it sends on.
    error = TOOL_TRY(GRACE_S + (uint64_t)(4 * expected_s), program, "--client", address_text(&side),
                     "--port", formatted("%u", address_port(&side)), "--bind",
                     address_text(&peer->local), "--json", "--interval", "0.1", "--bitrate", "0/1",
                     "--length", formatted("%zu", payload_bytes), "--bytes",
                     formatted("%" PRIu64, total_bytes), reverse ? "--reverse" : NULL);
    use_planned_priority();

    // A dead link hangs it too, so the peer must answer before iperf3 is blamed.
    if (!wire_signal(peer->fd))
        peer_lost(peer);
    peer_await(peer);
    if (error)
        skip("%s", error);
}

PEER_SERVICE(iperf3, serve_iperf3)
