// Direct reads of one block at a time from a local disk.
#include <unistd.h>

#include "harness/bench.h"
#include "storage/fio.h"
#include "storage/walk.h"

static void measure(const Series *series) {
    Order order = series_order(series);
    bool is_fio = series_is_fio(series);
    TestFile file = local_test_file(series_file_bytes(series), 0);
    int fd = test_file_open_direct(&file);
    if (is_fio) {
        fio_run((FioJob){.file = &file, .order = order}, series_budget_ns(series));
    } else {
        Walk walk = walk_begin(&file, fd, file.size_bytes, order, random_next(round_random()));
        sample_timed(walk_timed(&walk, series_budget_ns(series)));
        sample_findings(walk_findings(&walk));
        walk_end(&walk);
    }
    CHECK(close(fd));
}

EXPERIMENT(file_read, .summary = "Direct 4 KiB reads of a local file, in order or at random",
           .example = "order=random size=268435456 ms=200", .options = "tool=", .measure = measure)
