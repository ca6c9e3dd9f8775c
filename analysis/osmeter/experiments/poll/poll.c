// Asking which of many sockets can be read, without waiting. A socket is ready if a byte was sent
// to it beforehand, and stays so because nothing reads it.
#include <poll.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/linux/descriptors.h"
#include "platform/linux/epoll_set.h"

enum Call { SELECT, POLL, EPOLL };
enum { MOST_DESCRIPTORS = 1000000 };

typedef struct {
    enum Call call;
    size_t count, ready; // the first `ready` of them are
    int *fds, highest_fd;
    fd_set wanted, selected;
    struct pollfd *polled;
    EpollSet *epoll;
    uint64_t wrong_counts;
} Sockets;

static size_t count_ready(Sockets *sockets) {
    if (sockets->call == POLL)
        return (size_t)CHECK(poll(sockets->polled, sockets->count, 0));
    if (sockets->call == EPOLL)
        return epoll_set_collect(sockets->epoll);
    sockets->selected = sockets->wanted; // select overwrites its set, so every caller pays for this
    return (size_t)CHECK(
        select(sockets->highest_fd + 1, &sockets->selected, NULL, NULL, &(struct timeval){0}));
}

static void make_calls(void *state, uint64_t count) {
    Sockets *sockets = state;
    for (uint64_t i = 0; i < count; i++)
        sockets->wrong_counts += count_ready(sockets) != sockets->ready;
}

static uint64_t wrong_descriptors(Sockets *sockets) {
    bool *reported = allocate(sockets->count, sizeof *reported);
    size_t found = count_ready(sockets);
    for (size_t i = 0; i < sockets->count; i++) {
        if (sockets->call == SELECT)
            reported[i] = FD_ISSET(sockets->fds[i], &sockets->selected);
        else if (sockets->call == POLL)
            reported[i] = sockets->polled[i].revents == POLLIN;
        else if (i < found)
            reported[epoll_set_collected(sockets->epoll, i)] = true;
    }
    uint64_t wrong = 0;
    for (size_t i = 0; i < sockets->count; i++)
        wrong += reported[i] != (i < sockets->ready);
    free(reported);
    return wrong;
}

// Both ends of each pair are watched, so no more descriptors are open than the row names.
static void open_sockets(Sockets *sockets, size_t opened) {
    make_room_for_descriptors(opened);
    sockets->fds = allocate(opened, sizeof *sockets->fds);
    for (size_t i = 0; i < opened; i += 2)
        CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, &sockets->fds[i]));
    sockets->highest_fd = sockets->fds[sockets->count - 1];
    for (size_t i = 0; i < sockets->ready; i++)
        write_exactly(sockets->fds[i ^ 1], "", 1);
}

static void watch(Sockets *sockets) {
    if (sockets->call == SELECT && sockets->highest_fd >= FD_SETSIZE)
        skip("select cannot watch a descriptor above %d (FD_SETSIZE)", FD_SETSIZE - 1);
    if (sockets->call == EPOLL)
        sockets->epoll = epoll_set_open(sockets->fds, sockets->count);
    sockets->polled = allocate(sockets->count, sizeof *sockets->polled);
    for (size_t i = 0; i < sockets->count; i++) {
        sockets->polled[i] = (struct pollfd){.fd = sockets->fds[i], .events = POLLIN};
        if (sockets->call == SELECT)
            FD_SET(sockets->fds[i], &sockets->wanted);
    }
}

static void measure(const Series *series) {
    Sockets sockets = {
        .call = SERIES_CHOICE(series, "call", "select", "poll", "epoll"),
        .count = series_number_in(series, "fds", 1, MOST_DESCRIPTORS),
    };
    sockets.ready = SERIES_CHOICE(series, "ready", "all", "one") == 0 ? sockets.count : 1;
    size_t opened = sockets.count + sockets.count % 2;
    open_sockets(&sockets, opened);
    watch(&sockets);
    time_body(make_calls, &sockets, series_budget_ns(series));
    sample_count("wrong_counts", sockets.wrong_counts);
    sample_count("wrong_descriptors", wrong_descriptors(&sockets));

    if (sockets.epoll)
        epoll_set_close(sockets.epoll);
    for (size_t i = 0; i < opened; i++)
        CHECK(close(sockets.fds[i]));
    free(sockets.polled);
    free(sockets.fds);
}

EXPERIMENT(poll, .summary = "select, poll or epoll on many sockets",
           .example = "call=poll fds=100 ready=all", .measure = measure)
