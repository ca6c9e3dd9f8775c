// What only Linux does. A series that needs any of it is skipped, with the reason.
#include "harness/bench.h"
#include "peer/iperf3.h"
#include "platform/memory_hog.h"
#include "platform/memory_limit.h"
#include "platform/sockets.h"
#include "storage/fio.h"

__attribute__((noreturn)) static void no_tool(const char *program) {
    skip("%s is run on Linux only", program);
}

char *tool_require(const char *program, const char *) {
    no_tool(program);
}

char *tool_require_perf(void) {
    no_tool("perf");
}

char *tool_require_ping(void) {
    no_tool("ping");
}

uint64_t tool_ping_interval_ns(void) {
    return 0;
}

void tool_run(const char *const *argv) {
    no_tool(argv[0]);
}

void fio_run(FioJob, uint64_t) {
    no_tool("fio");
}

void iperf3_run(Peer *, bool, size_t, uint64_t, double) {
    no_tool("iperf3");
}

uint64_t usable_memory_bytes(void) {
    return machine_memory_bytes();
}

void run_under_memory_limit(uint64_t, const char *, void (*)(void *), void *) {
    skip("a memory limit is set on Linux only");
}

uint64_t hog_hold(uint64_t, uint64_t) {
    skip("the memory hog runs on Linux only");
}

uint64_t hog_resident_bytes(void) {
    return hog_hold(0, 0);
}

void hog_release(void) {}

void set_realtime(bool) {
    skip("real-time priority is used on Linux only");
}

void socket_wake_at(int, size_t) {}
