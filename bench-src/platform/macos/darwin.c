#include <libproc.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <pthread/qos.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/fallback/fallback.h"
#include "platform/kernel_entries.h"
#include "platform/memory_limit.h"
#include "platform/page_cache.h"
#include "platform/portable/portable.h"
#include "platform/sockets.h"

const char *own_path(void) {
    char given[PATH_MAX], path[PATH_MAX];
    if (_NSGetExecutablePath(given, &(uint32_t){sizeof given}) != 0 || !realpath(given, path))
        fail("cannot find this program's own file");
    return formatted("%s", path);
}

// It may be refused, and the figures are then as good as any program's.
void prefer_fast_cores(void) {
    pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
}

void socket_prepare_to_connect(int fd, int limit_s) {
    CHECK(setsockopt(fd, IPPROTO_TCP, TCP_CONNECTIONTIMEOUT, &limit_s, sizeof limit_s));
}

uint64_t machine_memory_bytes(void) {
    return (uint64_t)CHECK(sysconf(_SC_PHYS_PAGES)) * page_bytes();
}

uint64_t available_memory_bytes(void) {
    vm_statistics64_data_t pages;
    if (host_statistics64(mach_host_self(), HOST_VM_INFO64, (host_info64_t)&pages,
                          &(mach_msg_type_number_t){HOST_VM_INFO64_COUNT}) != KERN_SUCCESS)
        fail("the system does not say how much memory is free");
    return ((uint64_t)pages.free_count + pages.inactive_count) * page_bytes();
}

static bool read_usage(struct rusage_info_v2 *usage) {
    return proc_pid_rusage(getpid(), RUSAGE_INFO_V2, (rusage_info_t *)usage) == 0;
}

bool count_own_disk_reads(uint64_t *read_bytes) {
    struct rusage_info_v2 usage = {0};
    bool known = read_usage(&usage);
    *read_bytes = usage.ri_diskio_bytesread;
    return known;
}

uint64_t process_resident_bytes(void) {
    struct rusage_info_v2 usage;
    return read_usage(&usage) ? usage.ri_resident_size : 0;
}

// task_info() is a Mach call, which is counted apart. 0 if it fails.
static uint32_t unix_calls_so_far(void) {
    task_events_info_data_t events = {0};
    task_info(mach_task_self(), TASK_EVENTS_INFO, (task_info_t)&events,
              &(mach_msg_type_number_t){TASK_EVENTS_INFO_COUNT});
    return (uint32_t)events.syscalls_unix;
}

bool count_kernel_entries(Body *body, void *state, uint64_t count, long, uint64_t *entries) {
    uint32_t before = unix_calls_so_far();
    body(state, count);
    *entries = unix_calls_so_far() - before;
    return before != 0;
}
