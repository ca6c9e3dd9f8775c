#include "harness/process.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "platform/system.h"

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
    *next++ = formatted("%s", own_path());
    for (size_t i = 0; i < count; i++)
        *next++ = formatted("%s", arguments[i]);
    return argv;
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
