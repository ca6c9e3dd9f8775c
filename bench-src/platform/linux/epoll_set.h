// An epoll instance that watches descriptors for reading, level-triggered.
#pragma once

#include <stddef.h>

typedef struct EpollSet EpollSet;

EpollSet *epoll_set_open(const int *fds, size_t count);
// How many are ready now. It does not wait.
size_t epoll_set_collect(EpollSet *set);
// One of those: its place among the descriptors that were given.
size_t epoll_set_collected(const EpollSet *set, size_t index);
void epoll_set_close(EpollSet *set);
