#include "platform/system.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/pages.h"
#include "platform/portable/portable.h"
#include "platform/posix/posix.h"
#include "platform/sockets.h"

static int uninherited(int fd) {
    if (fd >= 0)
        CHECK(fcntl(fd, F_SETFD, FD_CLOEXEC));
    return fd;
}

int scratch_file(void) {
    char *path = formatted("%s/osmeter-XXXXXX", temporary_folder());
    int fd = uninherited(mkstemp(path));
    if (fd < 0 || unlink(path) < 0)
        fail_errno("cannot write in %s; set TMPDIR to another folder", temporary_folder());
    return fd;
}

void open_pipe(int ends[2]) {
    CHECK(pipe(ends));
    uninherited(ends[0]);
    uninherited(ends[1]);
}

// Seldom, since each look is a context switch that a measurement may meet.
static void *watch_parent(void *parent) {
    while (getppid() == (intptr_t)parent)
        sleep(1);
    kill(getpid(), SIGKILL);
    return NULL;
}

void die_with_parent(pid_t parent) {
    pthread_t watcher;
    CHECK_ERROR_NUMBER(pthread_create(&watcher, NULL, watch_parent, (void *)(intptr_t)parent));
    CHECK_ERROR_NUMBER(pthread_detach(watcher));
}

int socket_open(int family, int type, int protocol) {
    return uninherited(socket(family, type, protocol));
}

int socket_accept(int listener, struct sockaddr *remote, socklen_t *size) {
    int fd = uninherited(accept(listener, remote, size));
    if (fd >= 0) // BSD hands the listener's O_NONBLOCK on
        CHECK(fcntl(fd, F_SETFL, 0));
    return fd;
}

CpuSet allowed_cpus(void) {
    CpuSet all = {0};
    size_t count = (size_t)CHECK(sysconf(_SC_NPROCESSORS_ONLN));
    for (size_t cpu = 0; cpu < count && cpu < MOST_CPUS; cpu++)
        cpu_set_add(&all, cpu);
    return all;
}

bool run_on(const CpuSet *) {
    prefer_fast_cores();
    return true;
}

int current_cpu(void) {
    return -1;
}

bool has_several_memory_nodes(void) {
    return false;
}
