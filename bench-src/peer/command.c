// `osmeter-bench peer`: the server's side of the network and remote file experiments.
#include <stdio.h>
#include <unistd.h>

#include "harness/bench.h"
#include "peer/listener.h"
#include "peer/service.h"
#include "platform/signals.h"

enum { MOST_CONNECTIONS = 128, LONGEST_DEADLINE_S = 7 * 24 * 3600 };

static Series read_options(int argc, char **argv) {
    Series options = {0};
    for (int i = 1; i < argc; i += 2) {
        Series option = {0};
        series_add(&option, formatted("option=%s", argv[i]));
        unsigned choice = SERIES_CHOICE(&option, "option", "--set", "--listen", "--port",
                                        "--client", "--deadline");
        if (i + 1 == argc)
            bad_usage("%s needs a value", argv[i]);
        if (choice == 0)
            series_add(settings(), argv[i + 1]);
        else
            series_add(&options, formatted("%s=%s", argv[i], argv[i + 1]));
    }
    return options;
}

typedef struct {
    Listener listener;
    Address side;
    int fd;
} Visit;

static void *serve_visit(void *state) {
    Visit *visit = state;
    listener_close(&visit->listener);
    peer_serve(visit->fd, visit->listener.client, visit->side);
}

__attribute__((noreturn)) static void serve_for_ever(Listener *listener, Address side) {
    for (size_t running = 0;;) {
        int fd = listener_next(listener, -1);
        while (running && reap_child(false, &(int){0}))
            running--;
        if (greeting_received(fd) && running < MOST_CONNECTIONS) {
            running++;
            start_child(serve_visit, &(Visit){*listener, side, fd}, sizeof(Visit));
        }
        CHECK(close(fd));
    }
}

static int run_peer(int argc, char **argv) {
    Series options = read_options(argc, argv);
    Address address = address_parse("--listen", series_text(&options, "--listen"));
    Address client = address_parse("--client", series_text(&options, "--client"));
    if (address.any.sa_family != client.any.sa_family)
        bad_usage("--listen and --client must both be IPv4, or both IPv6");
    unsigned port = (unsigned)series_number_in(&options, "--port", 1, UINT16_MAX - 1);
    uint64_t deadline_s = series_number_in(&options, "--deadline", 1, LONGEST_DEADLINE_S);
    measuring_cpus_settle();
    use_planned_priority();
    exit_on_request_or_after((unsigned)deadline_s);

    Listener listener = listener_open(address_with_port(address, port), client);
    // A second port that is taken is better found now than in the middle of the run.
    Listener side = listener_open(address_with_port(address, port + 1), client);
    listener_close(&side);
    CHECK(printf("listening %s %u\n", address_text(&address), port));
    CHECK(fflush(stdout));
    serve_for_ever(&listener, side.address);
}

COMMAND(peer,
        .usage = "--listen ADDRESS --port P --client ADDRESS --deadline SECONDS "
                 "[--set NAME=VALUE ...]",
        .run = run_peer)
