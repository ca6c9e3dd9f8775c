// macos/darwin.c's answers, from Linux, so that the portable back end can run here.
#include <sys/resource.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/fallback/fallback.h"
#include "platform/kernel_entries.h"
#include "platform/memory_limit.h"
#include "platform/portable/portable.h"
#include "platform/posix/posix.h"
#include "platform/procfs.h"
#include "platform/sockets.h"

static uint64_t bytes_in(const char *path, const char *label) {
    uint64_t size_kib = 0;
    read_labelled_number(path, label, &size_kib);
    return size_kib << 10;
}

const char *own_path(void) {
    static char path[4096];
    CHECK(readlink("/proc/self/exe", path, sizeof path - 1));
    return path;
}

void prefer_fast_cores(void) {}

void socket_prepare_to_connect(int, int) {}

uint64_t machine_memory_bytes(void) {
    return bytes_in("/proc/meminfo", "MemTotal:");
}

uint64_t available_memory_bytes(void) {
    return bytes_in("/proc/meminfo", "MemAvailable:");
}

uint64_t process_resident_bytes(void) {
    return bytes_in("/proc/self/status", "VmRSS:");
}

bool count_own_disk_reads(uint64_t *read_bytes) {
    *read_bytes = usage_of(RUSAGE_SELF).device_read_bytes;
    return true;
}

// Linux has no such count.
bool count_kernel_entries(Body *, void *, uint64_t, long, uint64_t *) {
    return false;
}
