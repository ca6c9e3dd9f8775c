// One connection to the peer, from its greeting on, with the real services.
#include <stdlib.h>

#include "harness/series.h"
#include "peer/listener.h"
#include "peer/service.h"
#include "target.h"

// The socket is not TCP, and the fuzzer keeps its own CPUs.
int __wrap_setsockopt(void) {
    return 0;
}

void __wrap_pin_to(void) {}

// Time flies, so that a request for a 20 s stream is soon over.
uint64_t __wrap_monotonic_ns(void) {
    static uint64_t now_ns;
    return now_ns += 250000000;
}

// Room for test files of up to 3 MiB.
uint64_t __wrap_free_bytes(void) {
    return 68 << 20;
}

// No request starts a program.
void __wrap_execute(void) {
    abort();
}

void fuzz_peer(int fd) {
    *settings() = (Series){0};
    series_add(settings(), "data_dir=.");
    if (setenv("PATH", ".", 1) < 0) // which holds no iperf3
        abort();
    Address loopback = address_parse("loopback", "127.0.0.1");
    if (greeting_received(fd))
        peer_serve(fd, loopback, loopback);
}
