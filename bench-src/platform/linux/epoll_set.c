#include "platform/linux/epoll_set.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "harness/outcome.h"

struct EpollSet {
    int fd, count;
    struct epoll_event events[];
};

EpollSet *epoll_set_open(const int *fds, size_t count) {
    EpollSet *set = allocate(1, sizeof *set + count * sizeof *set->events);
    set->fd = CHECK(epoll_create1(EPOLL_CLOEXEC));
    set->count = (int)count;
    for (size_t i = 0; i < count; i++) {
        struct epoll_event wanted = {.events = EPOLLIN, .data.u64 = i};
        CHECK(epoll_ctl(set->fd, EPOLL_CTL_ADD, fds[i], &wanted));
    }
    return set;
}

size_t epoll_set_collect(EpollSet *set) {
    return (size_t)CHECK(epoll_wait(set->fd, set->events, set->count, 0));
}

size_t epoll_set_collected(const EpollSet *set, size_t index) {
    return set->events[index].data.u64;
}

void epoll_set_close(EpollSet *set) {
    CHECK(close(set->fd));
    free(set);
}
