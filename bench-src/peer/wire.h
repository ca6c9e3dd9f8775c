// Bytes and lines over TCP, for both ends.
//
// The peer greets, the client greets back, and then they take turns:
//   SERVICE key=value key=value\n
//   ok\tkey=value\tkey=value\n       or any other line, which says what went wrong
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define GREETING "osmeter-peer 1\n"
enum {
    GREETING_BYTES = sizeof GREETING - 1,
    LINE_BYTES = 4096,
    SILENCE_LIMIT_MS = 4000, // long enough for two lost SYNs
};

// Each returns false, or -1, with errno set: to 0 if the other end closed, to EAGAIN on silence.
bool wire_send(int fd, const void *buffer, size_t size_bytes);
bool wire_receive(int fd, void *buffer, size_t size_bytes);
ssize_t wire_receive_some(int fd, void *buffer, size_t capacity);
// Without its newline. It reads no further, since a stream may follow.
bool wire_receive_line(int fd, char line[LINE_BYTES]);
bool wire_receive_greeting(int fd);
// One byte, which tells the other end of a service to take its next step.
bool wire_signal(int fd);
bool wire_await_signal(int fd);

// How long a connect, send or receive may wait. 0 is for ever.
void wire_limit_silence(int fd, unsigned limit_ms);
// Has the kernel notice, within seconds, a host that vanished while the connection was idle.
void wire_watch(int fd);
// With Nagle's rule off, a small message never waits for a delayed ACK.
void wire_send_at_once(int fd, bool at_once);
void wire_set_option(int fd, int level, int option, int value);
