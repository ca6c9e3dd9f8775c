// Several readers on one disk: processes with a file each, or threads that share one file.
// Each reads from before any is timed until the last has been timed, so all are timed in company.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/page_cache.h"
#include "platform/pages.h"
#include "storage/burst.h"
#include "storage/fio.h"
#include "storage/walk.h"

enum Files { SEPARATE, SHARED };
enum { MOST_READERS = 256 };

typedef struct {
    struct Group *group;
    int cpu;
    bool misplaced;
    uint64_t began_ns, timed_from_ns, ended_ns;
    Timed timed;
    _Alignas(128) Walk walk; // written at every step, so it shares no cache line with the next
} Reader;

typedef struct Group {
    uint64_t size, budget_ns;
    bool realtime, threads;
    _Atomic uint64_t begun, timed; // readers so far
    _Atomic uint64_t start_ns;     // of the timing; the last reader to begin sets it
    Reader readers[MOST_READERS];
} Group;

// Under real-time priority a reader whose reads never block would keep its CPU for ever.
// Otherwise it must not yield, which the scheduler would hold against it while it is timed.
static void step_untimed(Reader *reader) {
    walk_step(&reader->walk);
    if (reader->group->realtime)
        CHECK(sched_yield());
}

// For a budget of its own: a stall may have held it until the others' was over.
static void time_reads(Reader *reader, uint64_t budget_ns) {
    uint64_t untimed = reader->walk.taken;
    Usage (*usage)(void) = reader->group->threads ? usage_of_thread : usage_now;
    Usage before = usage();
    reader->timed_from_ns = monotonic_ns();
    uint64_t elapsed_ns = walk_for(&reader->walk, budget_ns, UINT64_MAX);
    reader->timed =
        (Timed){reader->walk.taken - untimed, elapsed_ns, usage_between(before, usage())};
}

static void *run_reader(void *state) {
    Reader *reader = state;
    Group *group = reader->group;
    pin_to(reader->cpu);
    step_untimed(reader);
    reader->began_ns = monotonic_ns();
    if (++group->begun == group->size)
        group->start_ns = monotonic_ns() + warm_up_ns(group->budget_ns);
    while (!group->start_ns || monotonic_ns() < group->start_ns)
        step_untimed(reader);
    time_reads(reader, group->budget_ns);
    reader->misplaced = current_cpu() != reader->cpu;
    for (group->timed++; group->timed < group->size;)
        step_untimed(reader);
    reader->ended_ns = monotonic_ns();
    return NULL;
}

// The walk's names and buffer are the parent's memory, so a process begins it again.
static void *run_process(void *state) {
    Reader *reader = state;
    Walk given = reader->walk;
    uint64_t number = (uint64_t)(reader - reader->group->readers);
    TestFile file = test_file(data_folder(), given.file.size_bytes, number);
    file.block_bytes = given.file.block_bytes;
    reader->walk = walk_begin(&file, given.fd, file.size_bytes, given.order, given.key);
    run_reader(reader);
    reader->walk.file = given.file;
    reader->walk.buffer = given.buffer;
    return NULL;
}

static void run_processes(Group *group) {
    for (uint64_t i = 0; i < group->size; i++)
        start_child(run_process, &group->readers[i], 0);
    // In the order in which they end, since the others would wait for ever for one that failed.
    for (uint64_t i = 0; i < group->size; i++) {
        int status;
        reap_child(true, &status);
        if (status != 0)
            fail("a reader process exited before the measurement ended");
    }
}

static void run_threads(Group *group) {
    pthread_t threads[MOST_READERS];
    for (uint64_t i = 0; i < group->size; i++)
        CHECK_ERROR_NUMBER(pthread_create(&threads[i], NULL, run_reader, &group->readers[i]));
    for (uint64_t i = 0; i < group->size; i++)
        CHECK_ERROR_NUMBER(pthread_join(threads[i], NULL));
}

// The readers' timed spans, less any part in which another was not reading.
static uint64_t overlap_ns(const Group *group) {
    uint64_t all_from_ns = 0, all_to_ns = UINT64_MAX, total_ns = 0;
    for (const Reader *reader = group->readers; reader < group->readers + group->size; reader++) {
        all_from_ns = reader->began_ns > all_from_ns ? reader->began_ns : all_from_ns;
        all_to_ns = reader->ended_ns < all_to_ns ? reader->ended_ns : all_to_ns;
    }
    for (const Reader *reader = group->readers; reader < group->readers + group->size; reader++) {
        uint64_t from_ns = reader->timed_from_ns, to_ns = from_ns + reader->timed.elapsed_ns;
        from_ns = from_ns > all_from_ns ? from_ns : all_from_ns;
        to_ns = to_ns < all_to_ns ? to_ns : all_to_ns;
        total_ns += to_ns > from_ns ? to_ns - from_ns : 0;
    }
    return total_ns;
}

// `whole` covers the group's whole life, which is how a volume's count can be had.
static void sample_group(const Group *group, Usage whole) {
    Timed total = {.usage = {.volume_read_bytes = whole.volume_read_bytes,
                             .has_volume = whole.has_volume,
                             .lacks = group->readers[0].timed.usage.lacks}};
    uint64_t misplaced = 0;
    const Walk *worst = &group->readers[0].walk;
    for (const Reader *reader = group->readers; reader < group->readers + group->size; reader++) {
        total.count += reader->timed.count;
        total.elapsed_ns += reader->timed.elapsed_ns;
        total.usage.device_read_bytes += reader->timed.usage.device_read_bytes;
        total.usage.cpu_ns += reader->timed.usage.cpu_ns;
        misplaced += reader->misplaced;
        worst = reader->walk.wrong_blocks > worst->wrong_blocks ? &reader->walk : worst;
    }
    window_keep(total.elapsed_ns / group->size);
    sample_count("count", total.count);
    sample_count("elapsed_ns", total.elapsed_ns);
    sample_disk_reads(total.usage);
    sample_count("cpu_ns", total.usage.cpu_ns);
    sample_count("overlap_ns", overlap_ns(group));
    sample_placement("misplaced_readers", misplaced);
    sample_count("cpus", group->size < measuring_cpu_count() ? group->size : measuring_cpu_count());
    sample_findings(walk_findings(worst));
}

static void time_group(const Series *series, const TestFile *files, uint64_t readers, bool shared) {
    Group *group = map_shared(sizeof *group);
    group->threads = shared;
    group->size = readers;
    group->realtime = series_is(settings(), "realtime", "1");
    group->budget_ns = series_budget_ns(series);
    for (uint64_t i = 0; i < readers; i++) {
        const TestFile *file = &files[shared ? 0 : i];
        group->readers[i] = (Reader){
            .group = group,
            .cpu = measuring_cpu(i),
            .walk = walk_begin(file, test_file_open_direct(file), file->size_bytes,
                               series_order(series), random_next(round_random())),
        };
    }
    Usage before = usage_now();
    (shared ? run_threads : run_processes)(group);
    sample_group(group, usage_since(before));
    for (uint64_t i = 0; i < readers; i++) {
        walk_end(&group->readers[i].walk);
        CHECK(close(group->readers[i].walk.fd));
    }
    unmap(group, sizeof *group);
}

// Room for all of them is checked before the first is written.
static void make_files(TestFile *files, uint64_t count, const Series *series) {
    uint64_t size_bytes = series_file_bytes(series), missing_bytes = 0;
    for (uint64_t i = 0; i < count; i++) {
        files[i] = in_blocks_of(series, test_file(data_folder(), size_bytes, i));
        missing_bytes += test_file_exists(&files[i]) ? 0 : size_bytes;
    }
    skip_for(why_no_disk(data_folder()));
    if (missing_bytes)
        skip_for(why_no_room(data_folder(), missing_bytes));
    for (uint64_t i = 0; i < count; i++)
        skip_for(test_file_make(&files[i]));
}

static void time_readers(const Series *series) {
    uint64_t readers = series_number_in(series, "readers", 1, MOST_READERS);
    bool shared = SERIES_CHOICE(series, "files", "separate", "shared") == SHARED;
    series_order(series);
    TestFile files[MOST_READERS];
    make_files(files, shared ? 1 : readers, series);
    use_up_burst();
    time_group(series, files, readers, shared);
}

static void run_fio(const Series *series) {
    uint64_t readers = series_number_in(series, "readers", 1, MOST_READERS);
    if (SERIES_CHOICE(series, "files", "separate", "shared") == SHARED)
        bad_usage("fio is run with files=separate only");
    Order order = series_order(series);
    TestFile files[MOST_READERS];
    make_files(files, readers, series);
    use_up_burst();
    fio_run((FioJob){.file = files, .order = order, .readers = readers}, series_budget_ns(series));
    pin_to(measuring_cpu(0));
}

static void measure(const Series *series) {
    measure_by_turns(series, time_readers, "fio", run_fio);
}

EXPERIMENT(contention, .summary = "Direct 4 KiB reads by several readers of one disk at once",
           .example = "readers=4 files=separate order=random size=33554432 ms=200",
           .options = "block= tool= pairs=", .measure = measure)
