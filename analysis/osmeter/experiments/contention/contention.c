// Several readers on one disk: processes with a file each, or threads that share one file.
// Each reads from before any is timed until the last has been timed, so all are timed in company.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/bench.h"
#include "storage/fio.h"
#include "storage/walk.h"

enum Files { SEPARATE, SHARED };
enum { MOST_READERS = 256 };

typedef struct {
    struct Team *team;
    int cpu;
    bool misplaced;
    uint64_t began_ns, timed_from_ns, ended_ns;
    Timed timed;
    _Alignas(128) Walk walk; // written at every step, so it shares no cache line with the next
} Reader;

typedef struct Team {
    uint64_t size, budget_ns;
    bool realtime;
    _Atomic uint64_t begun, timed; // readers so far
    _Atomic uint64_t start_ns;     // of the timing; the last reader to begin sets it
    Reader readers[MOST_READERS];
} Team;

// Under real-time priority a reader whose reads never block would keep its CPU for ever.
// Otherwise it must not yield, which the scheduler would hold against it while it is timed.
static void step_untimed(Reader *reader) {
    walk_step(&reader->walk);
    if (reader->team->realtime)
        CHECK(sched_yield());
}

static void time_reads(Reader *reader, uint64_t stop_ns) {
    uint64_t untimed = reader->walk.taken, now_ns;
    Usage before = usage_of_thread();
    reader->timed_from_ns = monotonic_ns();
    do
        walk_step(&reader->walk);
    while ((now_ns = monotonic_ns()) < stop_ns);
    reader->timed = (Timed){reader->walk.taken - untimed, now_ns - reader->timed_from_ns,
                            usage_between(before, usage_of_thread())};
}

static void *run_reader(void *state) {
    Reader *reader = state;
    Team *team = reader->team;
    pin_to(reader->cpu);
    step_untimed(reader);
    reader->began_ns = monotonic_ns();
    if (++team->begun == team->size)
        team->start_ns = monotonic_ns() + warm_up_ns(team->budget_ns);
    while (!team->start_ns || monotonic_ns() < team->start_ns)
        step_untimed(reader);
    time_reads(reader, team->start_ns + team->budget_ns);
    reader->misplaced = current_cpu() != reader->cpu;
    for (team->timed++; team->timed < team->size;)
        step_untimed(reader);
    reader->ended_ns = monotonic_ns();
    return NULL;
}

static void run_processes(Team *team) {
    for (uint64_t i = 0; i < team->size; i++) {
        if (fork_child() == 0) {
            run_reader(&team->readers[i]);
            _exit(0);
        }
    }
    // In the order in which they end, since the others would wait for ever for one that failed.
    for (uint64_t i = 0; i < team->size; i++) {
        int status;
        CHECK(wait(&status));
        if (status != 0)
            fail("a reader ended before its time");
    }
}

static void run_threads(Team *team) {
    pthread_t threads[MOST_READERS];
    for (uint64_t i = 0; i < team->size; i++)
        CHECK_ERROR_NUMBER(pthread_create(&threads[i], NULL, run_reader, &team->readers[i]));
    for (uint64_t i = 0; i < team->size; i++)
        CHECK_ERROR_NUMBER(pthread_join(threads[i], NULL));
}

// The readers' timed spans, less any part in which another was not reading.
static uint64_t overlap_ns(const Team *team) {
    uint64_t all_from_ns = 0, all_to_ns = UINT64_MAX, total_ns = 0;
    for (const Reader *reader = team->readers; reader < team->readers + team->size; reader++) {
        all_from_ns = reader->began_ns > all_from_ns ? reader->began_ns : all_from_ns;
        all_to_ns = reader->ended_ns < all_to_ns ? reader->ended_ns : all_to_ns;
    }
    for (const Reader *reader = team->readers; reader < team->readers + team->size; reader++) {
        uint64_t from_ns = reader->timed_from_ns, to_ns = from_ns + reader->timed.elapsed_ns;
        from_ns = from_ns > all_from_ns ? from_ns : all_from_ns;
        to_ns = to_ns < all_to_ns ? to_ns : all_to_ns;
        total_ns += to_ns > from_ns ? to_ns - from_ns : 0;
    }
    return total_ns;
}

static void sample_team(const Team *team) {
    Timed total = {0};
    uint64_t misplaced = 0;
    const Walk *worst = &team->readers[0].walk;
    for (const Reader *reader = team->readers; reader < team->readers + team->size; reader++) {
        total.count += reader->timed.count;
        total.elapsed_ns += reader->timed.elapsed_ns;
        total.usage.device_read_bytes += reader->timed.usage.device_read_bytes;
        total.usage.cpu_ns += reader->timed.usage.cpu_ns;
        misplaced += reader->misplaced;
        worst = reader->walk.wrong_blocks > worst->wrong_blocks ? &reader->walk : worst;
    }
    sample_count("count", total.count);
    sample_count("elapsed_ns", total.elapsed_ns);
    sample_count("device_read_bytes", total.usage.device_read_bytes);
    sample_count("cpu_ns", total.usage.cpu_ns);
    sample_count("overlap_ns", overlap_ns(team));
    sample_count("misplaced_readers", misplaced);
    sample_count("cpus", team->size < measuring_cpu_count() ? team->size : measuring_cpu_count());
    sample_findings(walk_findings(worst));
}

static void time_team(const Series *series, const TestFile *files, uint64_t readers, bool shared) {
    Team *team =
        mmap(NULL, sizeof *team, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (team == MAP_FAILED)
        fail_errno("mapping the readers' state");
    team->size = readers;
    team->realtime = series_is(settings(), "realtime", "1");
    team->budget_ns = series_budget_ns(series);
    for (uint64_t i = 0; i < readers; i++) {
        const TestFile *file = &files[shared ? 0 : i];
        team->readers[i] = (Reader){
            .team = team,
            .cpu = measuring_cpu(i),
            .walk = walk_begin(file, test_file_open_direct(file), file->size_bytes,
                               series_order(series), random_next(round_random())),
        };
    }
    (shared ? run_threads : run_processes)(team);
    sample_team(team);
    for (uint64_t i = 0; i < readers; i++) {
        walk_end(&team->readers[i].walk);
        CHECK(close(team->readers[i].walk.fd));
    }
    CHECK(munmap(team, sizeof *team));
}

// Room for all of them is checked before the first is written.
static void make_files(TestFile *files, uint64_t count, uint64_t size_bytes) {
    uint64_t missing_bytes = 0;
    for (uint64_t i = 0; i < count; i++) {
        files[i] = test_file(data_folder(), size_bytes, i);
        missing_bytes += test_file_exists(&files[i]) ? 0 : size_bytes;
    }
    skip_for(why_no_disk(data_folder()));
    if (missing_bytes)
        skip_for(why_no_room(data_folder(), missing_bytes));
    for (uint64_t i = 0; i < count; i++)
        skip_for(test_file_make(&files[i]));
}

static void measure(const Series *series) {
    uint64_t readers = series_number_in(series, "readers", 1, MOST_READERS);
    bool shared = SERIES_CHOICE(series, "files", "separate", "shared") == SHARED;
    bool is_fio = series_is_fio(series);
    if (is_fio && shared)
        bad_usage("fio is run with files=separate only");
    Order order = series_order(series);
    TestFile files[MOST_READERS];
    make_files(files, shared ? 1 : readers, series_file_bytes(series));
    time_team(series, files, readers, shared);
    if (is_fio)
        fio_run((FioJob){.file = files, .order = order, .readers = readers},
                series_budget_ns(series));
}

EXPERIMENT(contention, .summary = "Direct 4 KiB reads by several readers of one disk at once",
           .example = "readers=4 files=separate order=random size=33554432 ms=200",
           .options = "tool=", .measure = measure)
