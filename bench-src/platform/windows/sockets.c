#include "platform/sockets.h"

#include "platform/windows/win32.h"

enum { MOST_SOCKETS = FD_SETSIZE };
// Without the first, a socket ignores its time limits.
static const DWORD SOCKET_FLAGS = WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT;

static SOCKET table[MOST_SOCKETS]; // 0 is a free place

SOCKET socket_of(int fd) {
    return table[fd - FIRST_SOCKET];
}

static int result_of(int result) {
    return result == SOCKET_ERROR ? errno_from_windows() : result;
}

static int descriptor_for(SOCKET opened) {
    if (opened == INVALID_SOCKET)
        return errno_from_windows();
    for (int at = 0; at < MOST_SOCKETS; at++) {
        if (!table[at]) {
            table[at] = opened;
            return FIRST_SOCKET + at;
        }
    }
    fail("more than %d sockets are open", MOST_SOCKETS);
}

// Not at the program's start, which is timed.
static void start_winsock(void) {
    static WSADATA started;
    if (!started.wVersion && WSAStartup(MAKEWORD(2, 2), &started) != 0)
        fail("Winsock does not start");
}

int socket_open(int family, int type, int protocol) {
    start_winsock();
    return descriptor_for(WSASocketW(family, type, protocol, NULL, 0, SOCKET_FLAGS));
}

int socket_close(int fd) {
    SOCKET closed = socket_of(fd);
    table[fd - FIRST_SOCKET] = 0;
    return result_of(closesocket(closed));
}

static u_long control(int fd, unsigned long command, u_long value) {
    CHECK_WINDOWS(ioctlsocket(socket_of(fd), (long)command, &value) == 0);
    return value;
}

int socket_accept(int listener, struct sockaddr *remote, socklen_t *size) {
    int fd = descriptor_for(accept(socket_of(listener), remote, size));
    if (fd >= 0) {
        control(fd, FIONBIO, false);
        SetHandleInformation((HANDLE)socket_of(fd), HANDLE_FLAG_INHERIT, 0);
    }
    return fd;
}

void socket_never_block(int fd) {
    control(fd, FIONBIO, true);
}

uint64_t socket_unread_bytes(int fd) {
    return control(fd, FIONREAD, 0);
}

void socket_prepare_to_connect(int fd, int limit_s) {
    CHECK(setsockopt(fd, IPPROTO_TCP, TCP_MAXRT, &limit_s, sizeof limit_s));
}

int windows_bind(int fd, const struct sockaddr *address, socklen_t size) {
    return result_of((bind)(socket_of(fd), address, size));
}

int windows_listen(int fd, int backlog) {
    return result_of((listen)(socket_of(fd), backlog));
}

int windows_connect(int fd, const struct sockaddr *address, socklen_t size) {
    return result_of((connect)(socket_of(fd), address, size));
}

int windows_getsockname(int fd, struct sockaddr *address, socklen_t *size) {
    return result_of((getsockname)(socket_of(fd), address, size));
}

int windows_shutdown(int fd, int how) {
    return result_of((shutdown)(socket_of(fd), how));
}

int windows_setsockopt(int fd, int level, int option, const void *value, socklen_t size) {
    // Windows does that unasked, and by this name would let us take a port that is in use.
    if (level == SOL_SOCKET && option == SO_REUSEADDR)
        return 0;
    DWORD limit_ms;
    if (level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO)) {
        const struct timeval *limit = value;
        limit_ms = (DWORD)(limit->tv_sec * 1000 + limit->tv_usec / 1000);
        value = &limit_ms;
        size = sizeof limit_ms;
    }
    int result = result_of((setsockopt)(socket_of(fd), level, option, value, size));
    // Wine lacks the options that time keep-alives and connecting, and keeps its host's times.
    bool is_timing = level == IPPROTO_TCP && option != TCP_NODELAY;
    return is_timing && result < 0 && errno == ENOPROTOOPT ? 0 : result;
}

// POSIX calls a transfer's time limit EAGAIN.
static ssize_t transferred(int result) {
    if (result == SOCKET_ERROR && GetLastError() == WSAETIMEDOUT)
        SetLastError(WSAEWOULDBLOCK);
    return result_of(result);
}

ssize_t windows_send(int fd, const void *buffer, size_t size_bytes, int flags) {
    return transferred((send)(socket_of(fd), buffer, (int)size_bytes, flags));
}

ssize_t windows_recv(int fd, void *buffer, size_t capacity, int flags) {
    if (flags & MSG_DONTWAIT && poll(&(struct pollfd){.fd = fd}, 1, 0) == 0) {
        errno = EAGAIN;
        return -1;
    }
    return transferred((recv)(socket_of(fd), buffer, (int)capacity, flags & ~MSG_DONTWAIT));
}

int poll(struct pollfd *sockets, nfds_t count, int limit_ms) {
    fd_set readable = {0};
    for (nfds_t i = 0; i < count; i++)
        if (sockets[i].fd >= 0)
            readable.fd_array[readable.fd_count++] = socket_of(sockets[i].fd);
    struct timeval limit = {limit_ms / 1000, limit_ms % 1000 * 1000};
    int ready = result_of(select(0, &readable, NULL, NULL, limit_ms < 0 ? NULL : &limit));
    for (nfds_t i = 0; i < count; i++)
        sockets[i].revents =
            ready > 0 && sockets[i].fd >= 0 && FD_ISSET(socket_of(sockets[i].fd), &readable)
                ? POLLIN
                : 0;
    return ready;
}

bool hand_over_sockets(HANDLE child, int pipe_fd) {
    bool any = false;
    write_exactly(pipe_fd, table, sizeof table);
    for (size_t at = 0; at < MOST_SOCKETS; at++) {
        if (!table[at])
            continue;
        WSAPROTOCOL_INFOW copy;
        CHECK_WINDOWS(WSADuplicateSocketW(table[at], GetProcessId(child), &copy) == 0);
        write_exactly(pipe_fd, &copy, sizeof copy);
        any = true;
    }
    return any;
}

void take_over_sockets(int pipe_fd) {
    read_exactly(pipe_fd, table, sizeof table);
    for (size_t at = 0; at < MOST_SOCKETS; at++) {
        if (!table[at])
            continue;
        WSAPROTOCOL_INFOW copy;
        read_exactly(pipe_fd, &copy, sizeof copy);
        start_winsock();
        table[at] = WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &copy, 0,
                               SOCKET_FLAGS);
        CHECK_WINDOWS(table[at] != INVALID_SOCKET);
    }
}
