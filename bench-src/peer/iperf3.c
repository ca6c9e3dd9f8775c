#include "peer/iperf3.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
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
    CHECK(kill(server, SIGKILL));
    wait_for(server);
    CHECK(close(output[0]));
}

static const Peer *awaited_peer;

// The process is only waiting for iperf3 when this runs, so it interrupts nothing.
static void give_up(int signal_number) {
    (void)signal_number;
    errno = ETIMEDOUT;
    peer_lost(awaited_peer);
}

void iperf3_run(Peer *peer, bool reverse, size_t payload_bytes, uint64_t total_bytes,
                double expected_s) {
    char *program = tool_require("iperf3", "iperf3");
    // iperf3 itself would wait two minutes for a blocked port.
    Address side = acceptor_start(peer);
    acceptor_stop(peer);
    Series reply;
    char *error = peer_try(peer, START_LIMIT_S, &reply, "iperf3 port=%u", address_port(&side));
    if (error)
        skip("%s", error);

    // Nor does it notice a link that has gone dead.
    awaited_peer = peer;
    CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL));
    unsigned series_limit_s = alarm(GRACE_S + (unsigned)(4 * expected_s));
    // iperf3 spins while it waits, which at real-time priority starves its other end.
    use_ordinary_priority();
    TOOL_RUN(program, "--client", address_text(&side), "--port",
             formatted("%u", address_port(&side)), "--bind", address_text(&peer->local), "--json",
             "--interval", "0", "--length", formatted("%zu", payload_bytes), "--bytes",
             formatted("%" PRIu64, total_bytes), reverse ? "--reverse" : NULL);
    use_planned_priority();
    alarm(series_limit_s);
    CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_DFL}, NULL));

    if (!wire_signal(peer->fd))
        peer_lost(peer);
    peer_await(peer);
}

PEER_SERVICE(iperf3, serve_iperf3)
