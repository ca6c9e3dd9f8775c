// Two processes, joined by pipes or by a Unix socket: one byte there and back, or a stream.
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/page_cache.h"
#include "platform/pages.h"

enum { LARGEST_WRITE_BYTES = 16 << 20, READS_PER_CLOCK = 8 };

typedef struct {
    int in, out;
} End;

typedef struct {
    End ours, theirs, alone;
    size_t write_bytes; // 0 for round trips
    unsigned char *buffer;
    uint64_t right_bytes; // received, each read beginning with the byte that was due
    struct {
        atomic_bool stop;
        uint64_t sent_bytes;
        int cpu;
    } * partner;
} Link;

static End new_pipe(void) {
    int fds[2];
    CHECK(pipe2(fds, O_CLOEXEC));
    return (End){fds[0], fds[1]};
}

static void close_end(End end) {
    CHECK(close(end.in));
    if (end.out != end.in)
        CHECK(close(end.out));
}

static void join(Link *link, bool by_socket) {
    if (by_socket) {
        int fds[2];
        CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds));
        link->ours = (End){fds[0], fds[0]};
        link->theirs = (End){fds[1], fds[1]};
    } else {
        End there = new_pipe(), back = new_pipe();
        link->ours = (End){back.in, there.out};
        link->theirs = (End){there.in, back.out};
    }
    link->alone = new_pipe();
}

static void be_partner(Link *link) {
    uint64_t sent_bytes = 0;
    for (size_t i = 0; i < link->write_bytes; i++)
        link->buffer[i] = (unsigned char)(i % 251); // a prime, so that a lost page shows
    for (; link->write_bytes && !link->partner->stop; sent_bytes += link->write_bytes)
        write_exactly(link->theirs.out, link->buffer, link->write_bytes);
    for (char byte; !link->write_bytes && CHECK(read(link->theirs.in, &byte, 1)); sent_bytes++)
        CHECK(write(link->theirs.out, &byte, 1));
    link->partner->sent_bytes = sent_bytes;
    link->partner->cpu = current_cpu();
}

static bool echoes(End end, unsigned char sent) {
    unsigned char back;
    CHECK(write(end.out, &sent, 1));
    return CHECK(read(end.in, &back, 1)) == 1 && back == sent;
}

static void round_trips(void *state, uint64_t count) {
    Link *link = state;
    for (uint64_t i = 0; i < count; i++)
        link->right_bytes += echoes(link->ours, (unsigned char)i);
}

// The same two writes and two reads with nobody to wake, which perf's figure is corrected by.
static void trips_alone(void *state, uint64_t count) {
    for (uint64_t i = 0; i < 2 * count; i++)
        echoes(((Link *)state)->alone, 0);
}

// Returns the rate, which is total bytes over total time: the two may take turns in long spells.
static double receive_for(Link *link, uint64_t budget_ns) {
    uint64_t from_bytes = link->right_bytes, start_ns = monotonic_ns(), elapsed_ns;
    size_t got = 1;
    do {
        for (size_t i = 0; i < READS_PER_CLOCK; i++) {
            got = (size_t)CHECK(read(link->ours.in, link->buffer, link->write_bytes));
            if (*link->buffer == link->right_bytes % link->write_bytes % 251)
                link->right_bytes += got;
        }
    } while ((elapsed_ns = monotonic_ns() - start_ns) < budget_ns && got);
    return 1e9 * (double)(link->right_bytes - from_bytes) / (double)elapsed_ns;
}

static void time_link(const Series *series) {
    size_t partner_place = SERIES_CHOICE(series, "cpus", "same", "different");
    if (partner_place >= measuring_cpu_count())
        skip("there is one CPU to measure on. Use a machine with more");
    Link link = {.partner = map_shared(sizeof *link.partner)};
    if (SERIES_CHOICE(series, "mode", "rtt", "stream") == 1)
        link.write_bytes = series_number_in(series, "bytes", 1, LARGEST_WRITE_BYTES);
    link.buffer = (void *)map_untouched(link.write_bytes + 1);
    join(&link, SERIES_CHOICE(series, "kind", "pipe", "unix"));
    pid_t partner = fork_child();
    close_end(partner ? link.theirs : link.ours);
    if (partner == 0) {
        pin_to(measuring_cpu(partner_place));
        be_partner(&link);
        _exit(0);
    }
    if (link.write_bytes) {
        receive_for(&link, series_budget_ns(series) / 4);
        sample_real("bytes_per_s", receive_for(&link, series_budget_ns(series)));
        link.partner->stop = true;
        receive_for(&link, UINT64_MAX);
    } else {
        bool for_perf = series_is(series, "tool", "perf");
        time_against(round_trips, for_perf ? trips_alone : NULL, &link, series_budget_ns(series));
    }
    close_end(link.ours);
    close_end(link.alone);
    wait_for_success(partner);
    sample_count("sent_bytes", link.partner->sent_bytes);
    sample_count("right_bytes", link.right_bytes);
    sample_count("same_cpu", link.partner->cpu == current_cpu());
    CHECK(munmap(link.buffer, link.write_bytes + 1));
}

static void run_perf(const Series *series) {
    TOOL_RUN(tool_require_perf(), "bench", "sched", "pipe", "--loop",
             series_is(series, "only", "start") ? "1" : series_text_or(series, "loops", "10000"));
}

static void measure(const Series *series) {
    if (series_is(series, "only", "start"))
        run_perf(series);
    else
        measure_by_turns(series, time_link, "perf", run_perf);
}

EXPERIMENT(ipc, .summary = "A round trip or a stream between two processes",
           .example = "mode=rtt kind=pipe cpus=same",
           .options = "bytes= tool= pairs= loops= only=", .measure = measure)
