// Reads and overwrites that go round a small file, all of which is in the page cache.
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/linux/disk_writes.h"
#include "platform/linux/work_folder.h"
#include "platform/mounts.h"
#include "platform/page_cache.h"
#include "storage/test_file.h"

// It fits any L2 cache, so where its pages happen to lie does not decide the figure.
enum { SMALL_FILE_BYTES = 256 << 10, LARGEST_CALL_BYTES = 64 * MIB };

typedef struct {
    int fd;
    bool writes;
    uint64_t call_bytes, file_bytes, offset, *buffer;
    uint64_t right_results;
} File;

static File make_file(const Series *series) {
    File file = {
        .writes = SERIES_CHOICE(series, "op", "read", "write"),
        .call_bytes = series_number_in(series, "bytes", sizeof *file.buffer, LARGEST_CALL_BYTES),
    };
    if (strcmp(filesystem_type(data_folder()), "zfs") == 0)
        skip("ZFS keeps a cache of its own in place of the page cache. "
             "Name a folder on another file system with --data-dir");
    work_folder_enter();
    file.file_bytes = (SMALL_FILE_BYTES + file.call_bytes - 1) / file.call_bytes * file.call_bytes;
    file.fd = make_work_file(file.file_bytes, file.call_bytes);
    return file;
}

static void make_calls(void *state, uint64_t count) {
    File *file = state;
    for (uint64_t i = 0; i < count; i++) {
        off_t at = (off_t)file->offset;
        ssize_t moved = CHECK(file->writes ? pwrite(file->fd, file->buffer, file->call_bytes, at)
                                           : pread(file->fd, file->buffer, file->call_bytes, at));
        file->right_results +=
            (uint64_t)moved == file->call_bytes && (file->writes || *file->buffer == file->offset);
        file->offset += file->call_bytes;
        file->offset = file->offset < file->file_bytes ? file->offset : 0;
    }
}

static void time_calls(const Series *series) {
    File file = make_file(series);
    file.buffer = (void *)map_untouched(file.call_bytes); // aligned as the cache's pages are
    CHECK(pread(file.fd, file.buffer, file.call_bytes, 0));
    uint64_t dirtied = dirtied_bytes();
    time_body(make_calls, &file, series_budget_ns(series));
    sample_count("right_results", file.right_results);
    sample_count("moved_bytes", file.right_results * file.call_bytes);
    sample_count("dirtied_bytes", dirtied_bytes() - dirtied);
    CHECK(munmap(file.buffer, file.call_bytes));
    CHECK(close(file.fd));
    work_folder_leave();
}

static void run_fio(const Series *series) {
    File file = make_file(series);
    CHECK(close(file.fd));
    WORK_FOLDER_FIO("--ioengine=psync", "--filename=" WORK_FILE, "--fadvise_hint=0",
                    "--disable_lat=1", "--disable_bw=1", "--scramble_buffers=0", "--time_based=1",
                    file.writes ? "--rw=write" : "--rw=read",
                    formatted("--bs=%" PRIu64, file.call_bytes),
                    formatted("--size=%" PRIu64, file.file_bytes),
                    formatted("--runtime=%" PRIu64 "ms", series_budget_ns(series) / 1000000 + 1));
    work_folder_leave();
}

static void measure(const Series *series) {
    measure_by_turns(series, time_calls, "fio", run_fio);
}

EXPERIMENT(file_cached, .summary = "A read or a write that stays in the page cache",
           .example = "op=read bytes=4096", .options = "tool= pairs=", .measure = measure,
           .clean_up = work_folder_remove)
