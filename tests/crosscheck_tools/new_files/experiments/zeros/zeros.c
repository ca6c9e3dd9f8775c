#include <fcntl.h>
#include <unistd.h>

#include "harness/bench.h"

static char block[4096];

static void body(void *fd, uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        read_exactly(*(int *)fd, block, sizeof block);
}

static void measure(const Series *series) {
    if (series_is(series, "tool", "dd")) {
        TOOL_RUN(tool_require("dd", "coreutils"), "if=/dev/zero", "of=/dev/null", "bs=4096",
                 "count=1000");
        return;
    }
    int fd = CHECK(open("/dev/zero", O_RDONLY));
    time_body(body, &fd, series_budget_ns(series));
    CHECK(close(fd));
}

EXPERIMENT(zeros, .summary = "Reading zeros", .example = "ms=1",
           .options = "tool=", .measure = measure)
