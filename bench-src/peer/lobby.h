// A listening port. It shuts strangers out and greets the client, whose connections then wait here
// until they say something. So one that stays silent costs no process and holds nobody up.
#pragma once

#include <stdint.h>

#include "peer/address.h"

enum { LOBBY_SEATS = 32 };

typedef struct {
    Address address, client;
    int listener;
    int seats[LOBBY_SEATS]; // oldest first; when all are taken, the oldest is dropped
    size_t seated;
    uint64_t admitted;
} Lobby;

// Port 0 takes any free one. Fails, naming the address and port, if it is taken.
Lobby lobby_open(Address address, Address client);
// The next connection that has sent a greeting's worth of bytes or has closed; the caller owns it.
// -1 as soon as `watched` is readable. Pass -1 to watch nothing.
int lobby_next(Lobby *lobby, int watched);
// Whether such a connection greeted back. It never waits, so no visitor can hold the others up.
bool lobby_hears_greeting(int fd);
void lobby_close(Lobby *lobby);
