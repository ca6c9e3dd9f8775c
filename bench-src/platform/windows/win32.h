// What the files of this folder share.
#pragma once

#include <winsock2.h>
#include <ws2tcpip.h>

#include "harness/bench.h"

// For a call that returns zero or NULL when it fails. Yields the call's result.
#define CHECK_WINDOWS(call)                                                                        \
    ({                                                                                             \
        __auto_type succeeded_ = (call);                                                           \
        if (!succeeded_)                                                                           \
            fail_windows(#call);                                                                   \
        succeeded_;                                                                                \
    })
__attribute__((noreturn)) void fail_windows(const char *action);
// Sets errno from the last error of Windows or Winsock, and returns -1.
int errno_from_windows(void);

HANDLE handle_of(int fd);

// A socket's descriptor is a place in our own table, beyond any that the C library gives out.
enum { FIRST_SOCKET = 1 << 16 };
SOCKET socket_of(int fd);
int socket_close(int fd);

// Gives a suspended thread the calling thread's CPUs, which Windows does not hand on, and runs it.
void resume_beside_us(HANDLE thread);

// How start_child() makes up for fork. The parent writes to a pipe what the child reads from it.
bool hand_over_sockets(HANDLE child, int pipe_fd); // false if there are none
void take_over_sockets(int pipe_fd);
void hand_over_shared_memory(HANDLE child, int pipe_fd);
void take_over_shared_memory(int pipe_fd);
// The same object, by the handle that it has in the child.
HANDLE handle_for(HANDLE child, HANDLE ours);
