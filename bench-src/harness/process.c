#include "harness/process.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/outcome.h"

pid_t fork_child(void) {
    pid_t parent = getpid(), child = CHECK(fork());
    if (child == 0) {
        CHECK(prctl(PR_SET_PDEATHSIG, SIGKILL));
        if (getppid() != parent) // it died before the request took effect
            _exit(EXIT_FAILED);
    }
    return child;
}

int shell_status(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

int wait_for(pid_t child) {
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            fail_errno("waiting for a child");
    return shell_status(status);
}

void wait_for_success(pid_t child) {
    int status = wait_for(child);
    if (status != 0)
        fail("a child process ended with status %d", status);
}

char **self_command(const char *const *arguments) {
    size_t count = 0;
    while (arguments[count])
        count++;
    char **argv = allocate(count + 3, sizeof *argv), **next = argv;
    const char *launcher = getenv("OSMETER_LAUNCHER");
    if (launcher && *launcher)
        *next++ = formatted("%s", launcher);
    char path[PATH_MAX] = "";
    CHECK(readlink("/proc/self/exe", path, sizeof path - 1));
    *next++ = formatted("%s", path);
    for (size_t i = 0; i < count; i++)
        *next++ = formatted("%s", arguments[i]);
    return argv;
}

void execute(char *const *argv) {
    execvp(argv[0], argv);
    fail_errno("cannot start %s", argv[0]);
}

void read_exactly(int fd, void *buffer, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        ssize_t got = read(fd, (char *)buffer + done, size_bytes - done);
        if (got == 0)
            fail("the other end closed after %zu of %zu bytes", done, size_bytes);
        if (got < 0 && errno != EINTR)
            fail_errno("read");
        done += got > 0 ? (size_t)got : 0;
    }
}

void write_exactly(int fd, const void *buffer, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        ssize_t sent = write(fd, (const char *)buffer + done, size_bytes - done);
        if (sent < 0 && errno != EINTR)
            fail_errno("write");
        done += sent > 0 ? (size_t)sent : 0;
    }
}
