// Opening and closing TCP connections, one at a time.
#include <errno.h>
#include <unistd.h>

#include "harness/bench.h"
#include "peer/acceptor.h"
#include "peer/dial.h"
#include "platform/tcp_counts.h"

// Each closed connection holds its port for a minute, and Linux has about 28,000.
enum { FEWEST_CONNECTIONS = 5, MOST_CONNECTIONS = 2000 };

typedef struct {
    Address server, local;
    double overhead_ns;
    uint64_t made;
    double setup_ns[MOST_CONNECTIONS], teardown_ns[MOST_CONNECTIONS], close_ns[MOST_CONNECTIONS];
} Caller;

static double since_ns(const Caller *caller, uint64_t start_ns) {
    return (double)(monotonic_ns() - start_ns) - caller->overhead_ns;
}

static int open_connection(Caller *caller, double *setup_ns) {
    int fd = dial_socket(&caller->local);
    uint64_t start_ns = monotonic_ns();
    if (!dial_connect(fd, &caller->server))
        dial_failed(&caller->server, &caller->local);
    *setup_ns = since_ns(caller, start_ns);
    // The server has accepted by now, so no part of that is taken for teardown.
    if (!wire_receive_greeting(fd))
        dial_lost(&caller->server);
    caller->made++;
    return fd;
}

static void open_and_tear_down(Caller *caller, size_t index) {
    int fd = open_connection(caller, &caller->setup_ns[index]);
    uint64_t start_ns = monotonic_ns();
    // A reset would be quicker, and is not an orderly close.
    errno = EPROTO;
    if (shutdown(fd, SHUT_WR) < 0 || wire_receive(fd, &(char){0}, 1) || errno != 0)
        dial_lost(&caller->server);
    CHECK(close(fd));
    caller->teardown_ns[index] = since_ns(caller, start_ns);
}

// Setup is not taken from these, since the server is still busy with the connection before.
static void open_and_close(Caller *caller, size_t index) {
    int fd = open_connection(caller, &(double){0});
    uint64_t start_ns = monotonic_ns();
    CHECK(close(fd));
    caller->close_ns[index] = since_ns(caller, start_ns);
}

static size_t repeat(void (*step)(Caller *, size_t), Caller *caller, size_t most,
                     uint64_t budget_ns) {
    size_t count = 0;
    uint64_t stop_ns = monotonic_ns() + budget_ns;
    while (count < FEWEST_CONNECTIONS || (count < most && monotonic_ns() < stop_ns))
        step(caller, count++);
    return count;
}

static void measure(const Series *series) {
    static Caller caller;
    size_t most = series_number_in(series, "connections", FEWEST_CONNECTIONS, MOST_CONNECTIONS);
    uint64_t budget_ns = series_budget_ns(series), before, after, in_time_wait, in_range;
    Peer peer = peer_connect_on_path(series);
    caller = (Caller){.server = acceptor_start(&peer), .local = peer.local};
    caller.overhead_ns = clock_overhead_ns();

    bool counted = tcp_count("ActiveOpens", &before);
    size_t torn_down = repeat(open_and_tear_down, &caller, most - most / 4, budget_ns / 4 * 3);
    size_t closed = repeat(open_and_close, &caller, most / 4, budget_ns / 4);
    if (counted && tcp_count("ActiveOpens", &after))
        sample_count("active_opens", after - before);
    if (tcp_ports(&in_time_wait, &in_range)) {
        sample_count("time_wait", in_time_wait);
        sample_count("ports", in_range);
    }
    Series reply = acceptor_stop(&peer);
    peer_close(&peer);

    sample_real("setup_ns", quantile(caller.setup_ns, torn_down, 0.5));
    sample_real("teardown_ns", quantile(caller.teardown_ns, torn_down, 0.5));
    sample_real("close_ns", quantile(caller.close_ns, closed, 0.5));
    sample_count("connections", caller.made);
    peer_sample_counts(&reply);
}

EXPERIMENT(net_connect, .summary = "Setting up and tearing down a TCP connection",
           .example = "path=loopback connections=200", .measure = measure)
