#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "platform/posix/posix.h"
#include "platform/sockets.h"

const char *own_path(void) {
    char path[PATH_MAX] = "";
    // A bare root has no /proc.
    if (readlink("/proc/self/exe", path, sizeof path - 1) < 0 &&
        !realpath((const char *)getauxval(AT_EXECFN), path))
        fail_errno("cannot find this program's own file");
    return formatted("%s", path);
}

int scratch_file(void) {
    return CHECK(memfd_create("osmeter", MFD_CLOEXEC));
}

void open_pipe(int ends[2]) {
    CHECK(pipe2(ends, O_CLOEXEC));
}

void die_with_parent(pid_t parent) {
    CHECK(prctl(PR_SET_PDEATHSIG, SIGKILL));
    if (getppid() != parent) // it died before the request took effect
        _exit(EXIT_FAILED);
}

int socket_open(int family, int type, int protocol) {
    return socket(family, type | SOCK_CLOEXEC, protocol);
}

int socket_accept(int listener, struct sockaddr *remote, socklen_t *size) {
    return accept4(listener, remote, size, SOCK_CLOEXEC);
}

// Leaves the choice of a port to connect(), as in a socket that was never bound. Emulators lack
// the option, and then bind() chooses.
void socket_prepare_to_connect(int fd, int limit_s) {
    (void)limit_s;
    if (setsockopt(fd, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &(int){1}, sizeof(int)) < 0 &&
        errno != ENOPROTOOPT)
        fail_errno("IP_BIND_ADDRESS_NO_PORT");
}

void socket_wake_at(int fd, size_t size_bytes) {
    CHECK(setsockopt(fd, SOL_SOCKET, SO_RCVLOWAT, &(int){(int)size_bytes}, sizeof(int)));
}
