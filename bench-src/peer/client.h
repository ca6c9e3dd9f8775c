// An experiment's connection to the peer:
//
//   Peer peer = peer_connect();
//   Series reply = peer_ask(&peer, 60, "twice of=%d", 21);
//   sample_count("answer", series_number(&reply, "result"));
//   peer_close(&peer);
//
// Whatever goes wrong ends the series, with a message that names host, port and likely cause.
#pragma once

#include <sys/types.h>

#include "harness/series.h"
#include "peer/address.h"
#include "peer/wire.h"

typedef struct {
    int fd;
    Address address, local;
    pid_t process; // of a loopback peer
} Peer;

// To the server that the settings name. With none, it skips the series and says how to name one.
Peer peer_connect(void);
// By the series' path: that server, or a peer of our own on 127.0.0.1.
Peer peer_connect_on_path(const Series *series);
void peer_close(Peer *peer);

// Sends "SERVICE key=value ..." and waits up to limit_s for the reply; 0 means a few seconds.
// A host that vanishes is noticed within seconds whatever the limit. A service's error fails the
// series.
__attribute__((format(printf, 3, 4))) Series peer_ask(Peer *peer, unsigned limit_s,
                                                      const char *format, ...);
// The same, but returns the service's error, or NULL. After an error the connection is over.
__attribute__((format(printf, 4, 5))) char *peer_try(Peer *peer, unsigned limit_s, Series *reply,
                                                     const char *format, ...);
// The next reply of a service that sends several.
Series peer_await(Peer *peer);
// Records each value in the sample, under its own name.
void peer_sample_counts(const Series *reply);

// Ends the series after a wire_ call on the peer's connection has failed.
__attribute__((noreturn)) void peer_lost(const Peer *peer);
