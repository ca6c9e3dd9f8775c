// Calls on a file's name and metadata, and a small write made durable.
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/linux/disk_writes.h"
#include "platform/linux/work_folder.h"
#include "storage/test_file.h"

enum Op { STAT, FSTAT, OPEN_CLOSE, CREATE, DELETE, FSYNC };
enum { FILES_AT_ONCE = 64, MOST_BATCHES = 1024, FEWEST_SYNCS = 3 };

typedef struct {
    enum Op op;
    int fd, free_fd;
    ino_t inode;
    uint64_t right_results;
} Lookup;

static enum Op begin(const Series *series) {
    enum Op op =
        SERIES_CHOICE(series, "op", "stat", "fstat", "open_close", "create", "delete", "fsync");
    if (op == FSYNC)
        skip_for(why_no_disk(data_folder()));
    work_folder_enter();
    return op;
}

static void look_up(void *state, uint64_t count) {
    Lookup *file = state;
    struct stat status;
    for (uint64_t i = 0; i < count; i++) {
        if (file->op == OPEN_CLOSE) {
            int fd = CHECK(open(WORK_FILE, O_RDONLY));
            CHECK(close(fd));
            file->right_results += fd == file->free_fd; // so the last one was closed
        } else {
            status.st_ino = 0;
            CHECK(file->op == STAT ? stat(WORK_FILE, &status) : fstat(file->fd, &status));
            file->right_results += status.st_ino == file->inode && status.st_size == BLOCK_BYTES;
        }
    }
}

static void time_lookups(enum Op op, uint64_t budget_ns) {
    Lookup file = {.op = op, .fd = make_work_file(BLOCK_BYTES, BLOCK_BYTES)};
    struct stat status;
    CHECK(fstat(file.fd, &status));
    file.inode = status.st_ino;
    file.free_fd = CHECK(dup(file.fd));
    CHECK(close(file.free_fd));
    time_body(look_up, &file, budget_ns);
    sample_count("right_results", file.right_results);
    CHECK(close(file.fd));
}

// No name is used twice: the kernel remembers one that was deleted, and would not search for it.
static void time_creating_or_deleting(enum Op op, uint64_t budget_ns) {
    double timings[MOST_BATCHES];
    uint64_t batches = 0, right_results = 0, stop_ns = monotonic_ns() + budget_ns;
    do {
        char names[FILES_AT_ONCE][24];
        int fds[FILES_AT_ONCE];
        for (uint64_t i = 0; i < FILES_AT_ONCE; i++)
            snprintf(names[i], sizeof *names, "%" PRIu64, batches * FILES_AT_ONCE + i);
        uint64_t start_ns = monotonic_ns();
        for (size_t i = 0; i < FILES_AT_ONCE; i++)
            fds[i] = CHECK(open(names[i], O_RDWR | O_CREAT, 0600));
        uint64_t create_ns = monotonic_ns() - start_ns;
        for (size_t i = 0; i < FILES_AT_ONCE; i++)
            CHECK(close(fds[i]));
        uint64_t made = work_folder_count_files();
        start_ns = monotonic_ns();
        for (size_t i = 0; i < FILES_AT_ONCE; i++)
            CHECK(unlink(names[i]));
        uint64_t elapsed_ns = op == CREATE ? create_ns : monotonic_ns() - start_ns;
        timings[batches++] = (double)elapsed_ns / (double)FILES_AT_ONCE;
        right_results += op == CREATE ? made : made - work_folder_count_files();
    } while (batches < MOST_BATCHES && monotonic_ns() < stop_ns);
    sample_real("ns", quantile(timings, batches, 0.5));
    sample_count("total_count", batches * FILES_AT_ONCE);
    sample_count("right_results", right_results);
}

// Total time over count: a throttled disk serves most at once and then stalls.
static void time_syncs(uint64_t budget_ns) {
    uint64_t block[BLOCK_BYTES / sizeof(uint64_t)], count = 0, elapsed_ns, flushes, flushes_after;
    uint64_t at_first = dirtied_bytes();
    int fd = make_work_file(BLOCK_BYTES, BLOCK_BYTES);
    uint64_t when_made = dirtied_bytes();
    CHECK(pread(fd, block, BLOCK_BYTES, 0));
    CHECK(pwrite(fd, block, BLOCK_BYTES, 0));
    // ZFS counts every write and FUSE none, so there the count shows nothing.
    bool counts_dirtying = when_made > at_first && dirtied_bytes() == when_made;
    CHECK(fsync(fd)); // the first also has to find the block a place
    bool counted = count_disk_flushes(".", &flushes);
    uint64_t dirtied = dirtied_bytes(), start_ns = monotonic_ns();
    do {
        block[0] = ++count;
        CHECK(pwrite(fd, block, BLOCK_BYTES, 0));
        CHECK(fsync(fd));
    } while ((elapsed_ns = monotonic_ns() - start_ns) < budget_ns || count < FEWEST_SYNCS);
    sample_real("ns", (double)elapsed_ns / (double)count);
    sample_count("total_count", count);
    if (counts_dirtying)
        sample_count("dirtied_bytes", dirtied_bytes() - dirtied);
    if (counted && count_disk_flushes(".", &flushes_after))
        sample_count("disk_flushes", flushes_after - flushes);
    CHECK(close(fd));
}

static void time_op(const Series *series) {
    enum Op op = begin(series);
    if (op == FSYNC)
        time_syncs(series_budget_ns(series));
    else if (op == CREATE || op == DELETE)
        time_creating_or_deleting(op, series_budget_ns(series));
    else
        time_lookups(op, series_budget_ns(series));
    work_folder_leave();
}

static void run_fio(const Series *series) {
    SERIES_CHOICE(series, "op", "stat", "create", "fsync");
    enum Op op = begin(series);
    if (op != CREATE)
        CHECK(close(make_work_file(BLOCK_BYTES, BLOCK_BYTES)));
    if (op == STAT)
        WORK_FOLDER_FIO("--ioengine=filestat", "--filename=" WORK_FILE, "--size=4k",
                        "--loops=2000");
    else if (op == CREATE)
        WORK_FOLDER_FIO("--ioengine=filecreate", "--filename_format=$filenum", "--filesize=4k",
                        formatted("--nrfiles=%d", FILES_AT_ONCE), "--create_on_open=1",
                        "--openfiles=1");
    else
        WORK_FOLDER_FIO(
            "--ioengine=psync", "--filename=" WORK_FILE, "--size=4k", "--rw=write", "--fsync=1",
            "--time_based=1", "--ramp_time=1ms",
            formatted("--runtime=%" PRIu64 "ms", series_budget_ns(series) / 1000000 + 1));
    work_folder_leave();
}

static void measure(const Series *series) {
    measure_by_turns(series, time_op, "fio", run_fio);
}

EXPERIMENT(file_op, .summary = "stat, open, create, delete or fsync", .example = "op=stat",
           .options = "tool= pairs=", .measure = measure, .clean_up = work_folder_remove)
