// What the peer does on request. A service registers itself from any C file:
//
//   static void report_double(PeerCall *call) {
//       peer_reply_count(call, "result", 2 * series_number_in(&call->arguments, "of", 0, 100));
//   }
//   PEER_SERVICE(twice, report_double)
//
// Each connection has a process of its own, pinned to a measuring CPU, so static variables last
// for the connection. It has settings(), but no sample and no shared state. fail(), skip() and
// bad_usage() send their message to the client and end the connection. Arguments come from the
// network: bound each number with series_number_in(), and never take a path or a program from them.
#pragma once

#include <stdint.h>

#include "harness/series.h"
#include "peer/address.h"
#include "peer/wire.h"

typedef struct {
    Series arguments;
    int fd; // for a service that streams
    Address client;
    Address side; // the peer's second port, on which a service may listen while it runs
    char reply[LINE_BYTES];
} PeerCall;

// The reply is sent when the service returns.
void peer_reply_count(PeerCall *call, const char *key, uint64_t value);
void peer_reply_text(PeerCall *call, const char *key, const char *value);
// Sends the values so far as an earlier reply, for a service that has more to do.
void peer_reply_now(PeerCall *call);

typedef struct PeerService {
    const char *name;
    void (*serve)(PeerCall *call);
    struct PeerService *next;
} PeerService;

void peer_service_register(PeerService *service);

#define PEER_SERVICE(id, function)                                                                 \
    __attribute__((constructor)) static void register_service_##id(void) {                         \
        static PeerService entry = {.name = #id, .serve = function};                               \
        peer_service_register(&entry);                                                             \
    }

// For the peer itself: answers a greeted connection's requests until it closes, then exits.
__attribute__((noreturn)) void peer_serve(int fd, Address client, Address side);
