// Winsock under POSIX's names: descriptors are ints that close() takes, and errors are in errno.
#pragma once

#include <winsock2.h>
#include <ws2tcpip.h>

#define MSG_NOSIGNAL 0
#define MSG_DONTWAIT 0x10000
#define SHUT_WR SD_SEND
#ifndef IF_NAMESIZE
#define IF_NAMESIZE 16
#endif

#define pollfd windows_pollfd
typedef size_t nfds_t;
struct pollfd {
    int fd;
    short events, revents;
};
int poll(struct pollfd *sockets, nfds_t count, int limit_ms); // for POLLIN alone

// Windows writes an IPv6 zone as its number.
#define if_nametoindex(name) strtoul(name, NULL, 10)
#define if_indextoname(index, name) _ultoa(index, name, 10)

int windows_bind(int fd, const struct sockaddr *address, socklen_t size);
int windows_listen(int fd, int backlog);
int windows_connect(int fd, const struct sockaddr *address, socklen_t size);
int windows_getsockname(int fd, struct sockaddr *address, socklen_t *size);
int windows_setsockopt(int fd, int level, int option, const void *value, socklen_t size);
int windows_shutdown(int fd, int how);
ssize_t windows_send(int fd, const void *buffer, size_t size_bytes, int flags);
ssize_t windows_recv(int fd, void *buffer, size_t capacity, int flags);

// In brackets, as in (bind)(...), a name is still Winsock's.
#define bind(...) windows_bind(__VA_ARGS__)
#define listen(...) windows_listen(__VA_ARGS__)
#define connect(...) windows_connect(__VA_ARGS__)
#define getsockname(...) windows_getsockname(__VA_ARGS__)
#define setsockopt(...) windows_setsockopt(__VA_ARGS__)
#define shutdown(...) windows_shutdown(__VA_ARGS__)
#define send(...) windows_send(__VA_ARGS__)
#define recv(...) windows_recv(__VA_ARGS__)
