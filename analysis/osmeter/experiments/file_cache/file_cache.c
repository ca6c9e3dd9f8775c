// The size of the file cache, from the time that re-reading takes.
//
// The working set is the start of one large file, and it only ever grows, so a search reads the
// file once. At each size a random sample of it is read again. The share of those reads that are
// slow is the share of the working set that no longer fits.
//
// On a large machine a memory hog holds all the memory but a window, and the search finds what the
// cache has beside it.
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/load.h"
#include "platform/memory_hog.h"
#include "platform/memory_limit.h"
#include "platform/page_cache.h"
#include "storage/state_file.h"
#include "storage/walk.h"

enum { FIRST_SIZE_BYTES = 8 * MIB, SMALLEST_LIMIT_BYTES = 32 * MIB, SPAN_BYTES = 64 * MIB };
enum { FEWEST_READS = 256, KNEE_READS = 2048, MOST_READS = 4096 };
static const uint64_t DEFAULT_WINDOW_BYTES = UINT64_C(2) << 30;
static const double SLOW_FACTOR = 5;     // times the sample's lower quartile, which is a hit
static const double PAST_KNEE = 0.08;    // a share of slow reads
static const double FAR_PAST_KNEE = 0.4; // much further, and the quartile would be a miss
static const double BELOW_KNEE = 0.95, ABOVE_KNEE = 1.10; // the repeated sizes, times the knee

typedef struct {
    TestFile file;
    int fd;
    uint64_t budget_ns;   // for one sample
    uint64_t limit_bytes; // of our own making, or 0
    const char *why_limited;
    uint64_t window_bytes, hog_bytes; // 0 without a memory hog
    uint64_t working_bytes;
} Search;

// Eight sizes to each doubling.
static uint64_t next_size(uint64_t size_bytes) {
    return size_bytes + (UINT64_C(1) << (63 - __builtin_clzll(size_bytes) - 3));
}

static void shrink_to(Search *search, uint64_t size_bytes) {
    evict_from(search->fd, size_bytes);
    search->working_bytes = 0; // any part of the rest may have been pushed out
}

// What is still cached from the round before is not read again, which saves minutes.
static void grow_to(Search *search, uint64_t size_bytes) {
    for (uint64_t at = search->working_bytes; at < size_bytes; at += SPAN_BYTES) {
        uint64_t span_bytes = size_bytes - at < SPAN_BYTES ? size_bytes - at : SPAN_BYTES;
        if (cached_bytes(search->fd, at, span_bytes) < span_bytes)
            warm_cache(search->fd, at, span_bytes);
    }
    search->working_bytes = size_bytes;
}

static void sample_scope(const Search *search, uint64_t resident_bytes) {
    uint64_t usable_bytes = usable_memory_bytes();
    sample_count("memory_bytes", usable_bytes);
    sample_text("scope", search->limit_bytes                     ? "limit"
                         : usable_bytes < machine_memory_bytes() ? "container"
                                                                 : "machine");
    if (search->why_limited)
        sample_text("why_limited", search->why_limited);
    if (search->window_bytes) {
        sample_count("hog_bytes", search->hog_bytes);
        sample_count("hog_resident_bytes", resident_bytes);
    }
}

// A hypervisor unmaps a guest's idle memory, and the next touch of it takes nearly as long as a
// quick disk. So one byte of each cached page is read beforehand. The others stay uncached.
static void wake_cached_pages(const Walk *walk, uint64_t count) {
    for (uint64_t step = 0; step < count; step++) {
        uint64_t offset_bytes = walk_offset_bytes(walk, step);
        if (cached_bytes(walk->fd, offset_bytes, walk->step_bytes))
            CHECK(pread(walk->fd, &(char){0}, 1, (off_t)offset_bytes));
    }
}

// Grows the working set to this size and emits one sample of it. Returns the share of slow reads.
static double probe(Search *search, uint64_t size_bytes, const char *stage, uint64_t fewest) {
    static double times_ns[MOST_READS];
    grow_to(search, size_bytes);
    uint64_t kernel_cached_bytes = cached_bytes(search->fd, 0, size_bytes);
    Walk walk =
        walk_begin(&search->file, search->fd, size_bytes, RANDOM, random_next(round_random()));
    walk_by_pages(&walk);
    // Each miss pushes a page out, so a larger sample would change what it measures.
    uint64_t most = walk.steps / 8 < MOST_READS ? walk.steps / 8 : MOST_READS;
    wake_cached_pages(&walk, most);

    Usage before = usage_now();
    uint64_t start_ns = monotonic_ns(), last_ns = start_ns;
    while (walk.taken < most && (walk.taken < fewest || last_ns - start_ns < search->budget_ns)) {
        walk_step(&walk);
        uint64_t now_ns = monotonic_ns();
        times_ns[walk.taken - 1] = (double)(now_ns - last_ns);
        last_ns = now_ns;
    }
    Timed timed = {walk.taken, last_ns - start_ns, usage_since(before)};
    uint64_t resident_bytes = search->window_bytes ? hog_resident_bytes() : 0;
    sample_timed(timed);

    double slow_ns = SLOW_FACTOR * quantile(times_ns, walk.taken, 0.25);
    uint64_t slow_count = 0;
    for (uint64_t i = 0; i < walk.taken; i++)
        slow_count += times_ns[i] > slow_ns;
    sample_text("stage", stage);
    sample_count("size", size_bytes);
    sample_count("slow_count", slow_count);
    if (CAN_LIST_CACHE)
        sample_count("cached_bytes", kernel_cached_bytes);
    sample_findings(walk_findings(&walk));
    sample_scope(search, resident_bytes);
    sample_emit();
    walk_end(&walk);
    return (double)slow_count / (double)walk.taken;
}

// What still fits at the largest size, where a few hits that were slow by chance matter least.
// 0 if re-reading never slowed down.
static uint64_t find_knee_bytes(Search *search) {
    double slow_share = 0;
    shrink_to(search, 0);
    for (uint64_t size = FIRST_SIZE_BYTES;
         size <= search->file.size_bytes && slow_share < FAR_PAST_KNEE; size = next_size(size))
        slow_share = probe(search, size, "search", FEWEST_READS);
    if (slow_share < PAST_KNEE)
        return 0;
    // Every round relies on the knee, and the fewest reads can put it a tenth out.
    slow_share = probe(search, search->working_bytes, "search", KNEE_READS);
    return (uint64_t)((double)search->working_bytes * (1 - slow_share));
}

static void probe_round_knee(Search *search, double knee_bytes) {
    uint64_t below = FIRST_SIZE_BYTES;
    while ((double)next_size(below) <= BELOW_KNEE * knee_bytes)
        below = next_size(below);
    uint64_t above = next_size(below);
    while ((double)above < ABOVE_KNEE * knee_bytes && next_size(above) <= search->file.size_bytes)
        above = next_size(above);
    // Pages that an earlier round cached would not count against this round's limit.
    shrink_to(search, search->limit_bytes ? 0 : below);
    probe(search, below, "below", FEWEST_READS);
    probe(search, above, "above", FEWEST_READS);
}

static uint64_t pass_started_ns(void) {
    if (!shared_get("started_ns"))
        shared_set("started_ns", formatted("%" PRIu64, monotonic_ns()));
    return parse_number("started_ns", shared_get("started_ns"));
}

static uint64_t saved_ms(const char *state_name) {
    return state_file_read(state_name) ? parse_number(state_name, state_file_read(state_name)) : 0;
}

// A pass begins only if it will end in time, going by the one before.
static void begin_pass(uint64_t total_s) {
    if (shared_get("started_ns"))
        return;
    if (saved_ms("cache-spent") + saved_ms("cache-last-pass") > total_s * 1000)
        skip("the %" PRIu64 " s allowed for the whole cache are used up", total_s);
    pass_started_ns();
}

static void end_pass(void) {
    if (!shared_get("started_ns"))
        return;
    uint64_t pass_ms = (monotonic_ns() - pass_started_ns()) / 1000000;
    state_file_write("cache-spent", formatted("%" PRIu64, saved_ms("cache-spent") + pass_ms));
    // Only the first has the file to write.
    const char *writing = shared_get("writing_ms");
    uint64_t writing_ms = writing ? parse_number("writing_ms", writing) : 0;
    state_file_write("cache-last-pass", formatted("%" PRIu64, pass_ms - writing_ms));
}

static void run_search(void *state) {
    Search *search = state;
    // Each pass has a memory hog of its own, and with it a knee of its own.
    uint64_t hog = search->window_bytes ? pass_started_ns() : 0;
    const char *state_name = formatted("knee-%s-%" PRIu64, search->file.name, hog);
    if (!state_file_read(state_name))
        state_file_write(state_name, formatted("%" PRIu64, find_knee_bytes(search)));
    uint64_t knee_bytes = parse_number(state_name, state_file_read(state_name));
    if (knee_bytes)
        probe_round_knee(search, (double)knee_bytes);
}

static TestFile file_beyond(uint64_t memory_bytes, double factor) {
    return test_file(data_folder(), (uint64_t)((double)memory_bytes * factor) / MIB * MIB, 0);
}

// The reason is kept, so that every pass measures the same thing and only one tries the writing.
static const char *why_not_whole(const TestFile *file, uint64_t limit_s) {
    const char *state_name = formatted("instead-of-%s", file->name),
               *reason = state_file_read(state_name);
    if (!reason && (reason = test_file_make_within(file, limit_s)))
        state_file_write(state_name, reason);
    return reason;
}

// The direct search reads 1.25 times the memory. A memory hog is used where it makes that less.
static void aim_at_whole(Search *search, const Series *series, uint64_t memory_bytes) {
    uint64_t window_bytes = series_number_or(series, "window", DEFAULT_WINDOW_BYTES);
    search->file = file_beyond(memory_bytes, 1.25);
    if (window_bytes < SMALLEST_LIMIT_BYTES)
        bad_usage("window is in bytes, and must be %d or more", SMALLEST_LIMIT_BYTES);
    if (HAS_MEMORY_HOG && window_bytes < search->file.size_bytes / 2) {
        search->window_bytes = window_bytes;
        search->file = file_beyond(window_bytes, 2);
    }
    bool written_before = test_file_exists(&search->file);
    search->why_limited = why_not_whole(&search->file, series_number_or(series, "write_s", 100));
    if (!written_before && !search->why_limited)
        shared_set("writing_ms",
                   formatted("%" PRIu64, (monotonic_ns() - pass_started_ns()) / 1000000));
}

static const char *advice(const Search *search) {
    return search->why_limited
               ? formatted("The whole cache needs no limit, but %s", search->why_limited)
               : "The whole cache needs no limit: osmeter run --profile full --only file_cache";
}

static Search choose_search(const Series *series) {
    uint64_t memory_bytes = usable_memory_bytes();
    uint64_t limit_bytes = series_number_or(settings(), "cache_limit", 0);
    bool whole = SERIES_CHOICE(series, "scope", "limit", "whole") == 1 && !limit_bytes;
    if (!limit_bytes)
        limit_bytes = series_number(series, "limit");
    if (limit_bytes < SMALLEST_LIMIT_BYTES)
        skip("osmeter_cache_limit is in bytes, and must be %d or more", SMALLEST_LIMIT_BYTES);
    Search search = {.budget_ns = series_budget_ns(series)};
    if (whole || limit_bytes >= memory_bytes) {
        begin_pass(series_duration_or(series, "total_s", 270));
        aim_at_whole(&search, series, memory_bytes);
        if (!search.why_limited)
            return search;
        search.window_bytes = 0;
        if (limit_bytes > memory_bytes / 2)
            limit_bytes = memory_bytes / 2;
    }
    if (!CAN_LIMIT_MEMORY)
        skip("%s", search.why_limited
                       ? search.why_limited
                       : "this system has no memory limit that bounds the file cache");
    search.limit_bytes = limit_bytes;
    search.file = file_beyond(limit_bytes, 1.5);
    skip_for(test_file_make(&search.file));
    return search;
}

static void measure(const Series *series) {
    skip_for(why_no_disk(data_folder()));
    Search search = choose_search(series);
    shared_set("cached_file", search.file.name);
    search.fd = test_file_open(&search.file);
    forbid_readahead(search.fd);
    if (search.window_bytes) {
        search.hog_bytes = hog_hold(search.window_bytes, series_duration_or(series, "fill_s", 100));
        load_begin(); // or the audit would take the filling for someone else's work
    }
    if (!search.limit_bytes)
        run_search(&search);
    else
        run_under_memory_limit(search.limit_bytes, advice(&search), run_search, &search);
    CHECK(close(search.fd));
}

// Later experiments would otherwise have to reclaim every page that they allocate.
static void free_the_cache(void) {
    const char *name = shared_get("cached_file");
    int fd = name ? open(formatted("%s/%s", data_folder(), name), O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        evict_from(fd, 0);
        CHECK(close(fd));
    }
}

static void clean_up(void) {
    hog_release();
    free_the_cache();
    end_pass();
}

EXPERIMENT(file_cache, .summary = "The size of the file cache, from the time to read a file again",
           .example = "scope=limit limit=268435456 ms=100",
           .options = "window= write_s= fill_s= total_s=", .measure = measure, .clean_up = clean_up)
