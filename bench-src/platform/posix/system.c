#include "platform/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "harness/outcome.h"
#include "platform/posix/posix.h"
#include "platform/sockets.h"

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

const char *wine_version(void) {
    return NULL;
}

void keep_window_open(void) {}

int copy_descriptor(int fd) {
    return CHECK(fcntl(fd, F_DUPFD_CLOEXEC, 3));
}

void socket_never_block(int fd) {
    CHECK(fcntl(fd, F_SETFL, O_NONBLOCK));
}

uint64_t socket_unread_bytes(int fd) {
    int count;
    CHECK(ioctl(fd, FIONREAD, &count));
    return (uint64_t)count;
}

static uint64_t to_ns(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

Usage usage_of(int who) {
    struct rusage counts;
    CHECK(getrusage(who, &counts));
    return (Usage){
        .minor_faults = (uint64_t)counts.ru_minflt,
        .major_faults = (uint64_t)counts.ru_majflt,
        .voluntary_switches = (uint64_t)counts.ru_nvcsw,
        .involuntary_switches = (uint64_t)counts.ru_nivcsw,
        .device_read_bytes = (uint64_t)counts.ru_inblock * 512,
        .cpu_ns = to_ns(counts.ru_utime) + to_ns(counts.ru_stime),
    };
}

bool count_hard_faults(uint64_t *faults) {
    (void)faults;
    return false;
}
