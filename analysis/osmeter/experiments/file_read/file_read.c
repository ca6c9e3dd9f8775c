// Direct reads of one block at a time from a local disk.
#include "harness/bench.h"
#include "storage/burst.h"
#include "storage/fio.h"
#include "storage/walk.h"

static void time_reads(const Series *series) {
    Order order = series_order(series);
    TestFile file = in_blocks_of(series, local_test_file(series_file_bytes(series), 0));
    use_up_burst();
    time_direct_reads(&file, order, 0, series_budget_ns(series));
}

static void run_fio(const Series *series) {
    Order order = series_order(series);
    TestFile file = in_blocks_of(series, local_test_file(series_file_bytes(series), 0));
    use_up_burst();
    fio_run((FioJob){.file = &file, .order = order}, series_budget_ns(series));
}

static void measure(const Series *series) {
    measure_by_turns(series, time_reads, "fio", run_fio);
}

EXPERIMENT(file_read, .summary = "Direct 4 KiB reads of a local file, in order or at random",
           .example = "order=random size=268435456 ms=200",
           .options = "block= tool= pairs=", .measure = measure)
