// Dependent loads through RAM on one CPU, while a thread on each of the others reads at full speed.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "harness/bench.h"
#include "platform/kernels.h"
#include "platform/linux/ram_cycle.h"

enum { CHUNK_BYTES = 256 << 10, APART_BYTES = 128 };
static const uint64_t WORD = 0x0101010101010101;

typedef struct {
    _Atomic uint64_t right_chunks; // read so far, with the right sum
    atomic_bool running, stop;
    char *share;
    size_t share_bytes;
    pthread_t thread;
    int cpu;
    char apart[APART_BYTES];
} Streamer;

typedef struct {
    void **at;
    uint64_t loads;
} Walk;

typedef struct {
    uint64_t at_ns, bytes, cpu_ns;
} Progress;

// It fills its own share, which puts that on its own memory node.
static void *stream(void *state) {
    Streamer *self = state;
    const Kernel *kernel = kernel_named("vector", READ);
    kernel_named("vector_nt", WRITE)
        ->run[WRITE](&(Transfer){self->share, NULL, self->share_bytes, 1, WORD});
    atomic_store(&self->running, true);
    for (size_t at = 0; !atomic_load(&self->stop); at = (at + CHUNK_BYTES) % self->share_bytes) {
        uint64_t sum = kernel->run[READ](&(Transfer){NULL, self->share + at, CHUNK_BYTES, 1, 0});
        atomic_fetch_add(&self->right_chunks, sum == CHUNK_BYTES / sizeof WORD * WORD);
    }
    self->cpu = current_cpu();
    return NULL;
}

static Progress progress_of(Streamer *streamers, size_t count) {
    Progress progress = {0};
    for (size_t i = 0; i < count; i++) {
        clockid_t clock;
        CHECK_ERROR_NUMBER(pthread_getcpuclockid(streamers[i].thread, &clock));
        progress.cpu_ns += clock_ns(clock);
    }
    for (size_t i = 0; i < count; i++)
        progress.bytes += atomic_load(&streamers[i].right_chunks) * CHUNK_BYTES;
    progress.at_ns = monotonic_ns();
    return progress;
}

static void walk_on(void *state, uint64_t loads) {
    Walk *walk = state;
    chase(&walk->at, loads);
    walk->loads += loads;
}

// Returns once all of them are reading.
static Streamer *start_streamers(size_t count, char *buffer, size_t share_bytes) {
    Streamer *streamers = allocate(count + 1, sizeof *streamers); // there may be none
    for (size_t i = 0; i < count; i++) {
        streamers[i].share = buffer + i * share_bytes;
        streamers[i].share_bytes = share_bytes;
        pin_to(measuring_cpu(i + 1)); // a new thread inherits this
        CHECK_ERROR_NUMBER(pthread_create(&streamers[i].thread, NULL, stream, &streamers[i]));
    }
    pin_to(measuring_cpu(0));
    for (size_t i = 0; i < count; i++)
        while (!atomic_load(&streamers[i].running))
            continue;
    return streamers;
}

// Returns how many had a CPU of their own.
static size_t stop_streamers(Streamer *streamers, size_t count) {
    size_t placed = 0;
    for (size_t i = 0; i < count; i++)
        atomic_store(&streamers[i].stop, true);
    for (size_t i = 0; i < count; i++) {
        CHECK_ERROR_NUMBER(pthread_join(streamers[i].thread, NULL));
        placed += streamers[i].cpu == measuring_cpu(i + 1) && streamers[i].cpu != current_cpu();
    }
    free(streamers);
    return placed;
}

static void measure(const Series *series) {
    size_t cpus = measuring_cpu_count(), threads = series_number_or(series, "threads", cpus);
    if (threads == 0)
        bad_usage("threads counts the one that walks, so it is 1 or more");
    if (threads > cpus || (cpus == 1 && !series_is(series, "threads", "1")))
        skip("it needs two CPUs or more, one for each thread, and has %zu to measure on", cpus);
    size_t count = threads - 1;
    size_t share_bytes = series_number_in(series, "share", CHUNK_BYTES, UINT64_C(1) << 40);
    share_bytes -= share_bytes % CHUNK_BYTES;

    RamCycle *ram = ram_of_round(series);
    sample_ram(series, ram);
    Pages load = count ? map_pages(count * share_bytes, ram->pages.huge) : (Pages){0};
    Streamer *streamers = start_streamers(count, load.start, share_bytes);
    Walk walk = {.at = ram->cycle.first};
    Progress before = progress_of(streamers, count);
    time_body(walk_on, &walk, series_budget_ns(series));
    Progress after = progress_of(streamers, count);
    ram->cycle.first = walk.at;
    sample_count("placed_streamers", stop_streamers(streamers, count));
    unmap_pages(&load);

    uint64_t window_ns = after.at_ns - before.at_ns, load_bytes = after.bytes - before.bytes;
    uint64_t all_bytes = load_bytes + walk.loads * CACHE_LINE_BYTES;
    sample_count("streamers", count);
    sample_count("load_bytes", load_bytes);
    sample_count("load_cpu_ns", after.cpu_ns - before.cpu_ns);
    sample_count("load_window_ns", count * window_ns);
    sample_real("bytes_per_s", 1e9 * (double)all_bytes / (double)window_ns);
}

EXPERIMENT(memory_loaded, .summary = "One dependent load from RAM, while other CPUs read it",
           .example = "size=268435456 share=268435456 pages=huge",
           .options = "threads= cpus= cache=", .measure = measure)
