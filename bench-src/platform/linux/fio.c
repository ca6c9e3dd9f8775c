#include "storage/fio.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/page_cache.h"
#include "storage/burst.h"

#define OPTION(name, number) formatted("--" name "=%" PRIu64, (uint64_t)(number))
#define OPTION_MS(name, ns) formatted("--" name "=%" PRIu64 "ms", (ns) / 1000000)

enum { BURST_RAMP_NS = 500000000 }; // for what a disk saves up while fio starts

typedef struct {
    const char *words[32];
    size_t count;
} CommandLine;

static void add(CommandLine *line, const char *word) {
    if (line->count + 1 == sizeof line->words / sizeof *line->words) // the last stays NULL
        fail("fio's command line is too long");
    line->words[line->count++] = word;
}

// Readers go round their files until the time is up, each on one CPU.
static void add_readers(CommandLine *line, FioJob job) {
    allow_all_measuring_cpus();
    add(line, OPTION("numjobs", job.readers));
    add(line, formatted("--filename_format=" TEST_FILE_PREFIX "%" PRIu64 ".$jobnum",
                        job.file->size_bytes));
    add(line, OPTION("size", job.file->size_bytes));
    add(line, "--time_based=1");
    add(line, formatted("--cpus_allowed=%s", series_text(settings(), "cpus")));
    add(line, "--cpus_allowed_policy=split");
}

// A lone reader meets each block once, and in order it starts somewhere in the file's first half.
static void add_lone_reader(CommandLine *line, FioJob job) {
    uint64_t blocks = job.file->size_bytes / job.file->block_bytes;
    uint64_t first = job.order == SEQUENTIAL ? random_below(round_random(), blocks / 2) : 0;
    add(line, formatted("--filename=%s", job.file->name));
    add(line, OPTION("offset", first * job.file->block_bytes));
    add(line, OPTION("size", (blocks - first) * job.file->block_bytes));
    if (job.file->block_bytes > BLOCK_BYTES && !job.cold_page_bytes)
        add(line, "--time_based=1"); // or the warm-up could use up so few blocks
}

// fio cannot both skip pages and meet each block once, so it is given the blocks to read.
static int add_cold_reader(CommandLine *line, FioJob job, int folder, uint64_t budget_ns) {
    enum { FEWEST_FOR_WARM_UP = 4096, MOST_LISTED = 1 << 16 };
    Walk walk = walk_begin(job.file, -1, job.file->size_bytes, RANDOM, random_next(round_random()));
    walk_cold(&walk, job.cold_page_bytes);
    int log = CHECK(memfd_create("osmeter-blocks", 0));
    char *path = formatted("/proc/self/fd/%d/%s", folder, job.file->name);
    CHECK(dprintf(log, "fio version 2 iolog\n%s add\n%s open\n", path, path));
    for (uint64_t step = 0; step < walk.steps && step < MOST_LISTED; step++)
        CHECK(dprintf(log, "%s read %" PRIu64 " %" PRIu64 "\n", path,
                      walk_offset_bytes(&walk, step), job.file->block_bytes));
    add(line, formatted("--read_iolog=/proc/self/fd/%d", log));
    if (walk.steps >= FEWEST_FOR_WARM_UP) // or it could use them all up
        add(line, OPTION_MS("ramp_time", warm_up_ns(budget_ns)));
    walk_end(&walk);
    return log;
}

void fio_run(FioJob job, uint64_t budget_ns) {
    // fio gives ':' and '$' in a path meanings of its own, so it gets the folder as a descriptor.
    int folder = open(job.file->folder, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        fail_errno("cannot open %s", job.file->folder);
    CommandLine line = {0};
    add(&line, tool_require("fio", "fio"));
    add(&line, "--output-format=json");
    add(&line, "--readonly");
    add(&line, "--name=osmeter");
    // A forked job starts a session of its own: it would outlive a killed round, and the scheduler
    // may give each session an equal share of a busy CPU.
    add(&line, "--thread");
    add(&line, "--clocksource=clock_gettime"); // ours too, and it needs no calibration
    add(&line, "--disk_util=0");
    add(&line, "--allow_file_create=0");
    add(&line, job.by_faults ? "--ioengine=mmap" : "--ioengine=psync");
    add(&line, job.by_faults ? "--direct=0" : "--direct=1");
    add(&line, OPTION("invalidate", job.by_faults));
    add(&line, job.order == RANDOM ? "--rw=randread" : "--rw=read");
    add(&line, OPTION("bs", job.by_faults ? page_bytes() : job.file->block_bytes));
    add(&line, OPTION("randseed", random_below(round_random(), INT32_MAX)));
    add(&line, OPTION_MS("runtime", window_like_last_ns(budget_ns)));
    if (job.cold_page_bytes && job.order == RANDOM) {
        int log = add_cold_reader(&line, job, folder, budget_ns);
        tool_run(line.words);
        CHECK(close(log));
    } else {
        add(&line, formatted("--directory=/proc/self/fd/%d/.", folder));
        add(&line,
            OPTION_MS("ramp_time", disk_has_bursts() ? BURST_RAMP_NS : warm_up_ns(budget_ns)));
        if (job.readers)
            add_readers(&line, job);
        else
            add_lone_reader(&line, job);
        tool_run(line.words);
    }
    CHECK(close(folder));
}
