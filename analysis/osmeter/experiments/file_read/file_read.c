// Direct reads of one block at a time from a local disk.
#include "harness/bench.h"
#include "storage/fio.h"
#include "storage/walk.h"

static void measure(const Series *series) {
    Order order = series_order(series);
    bool is_fio = series_is_fio(series);
    TestFile file = local_test_file(series_file_bytes(series), 0);
    time_direct_reads(&file, order, 0, series_budget_ns(series));
    if (is_fio)
        fio_run((FioJob){.file = &file, .order = order}, series_budget_ns(series));
}

EXPERIMENT(file_read, .summary = "Direct 4 KiB reads of a local file, in order or at random",
           .example = "order=random size=268435456 ms=200", .options = "tool=", .measure = measure)
