// BSD sockets, with the few steps that differ from one system to the next.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#include "platform/windows/sockets.h"
#else
#include <arpa/inet.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/time.h>
#endif

#ifdef __APPLE__
#define TCP_KEEPIDLE TCP_KEEPALIVE
#endif

// As socket() and accept(), but a program that we start does not inherit the result. What
// socket_accept() returns blocks, whether or not its listener does.
int socket_open(int family, int type, int protocol);
int socket_accept(int listener, struct sockaddr *remote, socklen_t *size);
void socket_never_block(int fd);
// For one that will be bound and then connect. Where SO_SNDTIMEO does not, this limits the wait.
void socket_prepare_to_connect(int fd, int limit_s);
// A receiver then sleeps until so many bytes are there. It does nothing without CAN_BATCH_READS.
void socket_wake_at(int fd, size_t size_bytes);
uint64_t socket_unread_bytes(int fd);
