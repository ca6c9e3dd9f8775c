// What the peer does on request. A service registers itself from any C file:
//
//   static void report_size(PeerCall *call) {
//       int fd = CHECK(open(peer_data_path(call, "name"), O_RDONLY));
//       peer_reply_count(call, "size", (uint64_t)CHECK(lseek(fd, 0, SEEK_END)));
//   }
//   PEER_SERVICE(file_size, report_size)
//
// Each connection has a process of its own, pinned to a measuring CPU, so static variables last
// for the connection. It has settings(), but no sample and no memos. fail(), skip() and bad_usage()
// send their message to the client and end the connection. Arguments come from the network: bound
// each number with series_number_in().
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
void peer_reply_real(PeerCall *call, const char *key, double value);
void peer_reply_text(PeerCall *call, const char *key, const char *value);
// Sends the values so far as an earlier reply, for a service that has more to do.
void peer_reply_now(PeerCall *call);

// The path in data_dir of the file that this argument names. Anything but a plain name is refused,
// and so is a symbolic link.
char *peer_data_path(const PeerCall *call, const char *key);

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
