#include "platform/linux/descriptors.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/outcome.h"

enum { ALREADY_OPEN = 16 }; // at most

void make_room_for_descriptors(uint64_t count) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit));
    uint64_t needed = count + ALREADY_OPEN;
    if (limit.rlim_max < needed)
        skip("it needs %" PRIu64 " open files, and the hard limit (ulimit -Hn) is %" PRIu64, needed,
             (uint64_t)limit.rlim_max);
    limit.rlim_cur = limit.rlim_max;
    CHECK(setrlimit(RLIMIT_NOFILE, &limit));
    int highest = CHECK(fcntl(STDIN_FILENO, F_DUPFD, (int)needed - 1));
    CHECK(close(highest));
}
