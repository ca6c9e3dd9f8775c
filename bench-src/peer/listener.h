// A listening port. It refuses other hosts and greets the client, whose connections then wait here
// until they say something. So one that stays silent costs no process and holds nobody up.
#pragma once

#include <stdint.h>

#include "peer/address.h"

enum { MOST_PENDING = 32 };

typedef struct {
    Address address, client;
    int fd;
    int pending[MOST_PENDING]; // oldest first; when all are taken, the oldest is dropped
    size_t pending_count;
    uint64_t accepted;
} Listener;

// Port 0 takes any free one. Fails, naming the address and port, if it is taken.
Listener listener_open(Address address, Address client);
// The next connection that has sent a greeting's worth of bytes or has closed; the caller owns it.
// -1 as soon as `watched` is readable. Pass -1 to watch nothing.
int listener_next(Listener *listener, int watched);
// Whether such a connection greeted back. It never waits, so no connection can hold the others up.
bool greeting_received(int fd);
void listener_close(Listener *listener);
