// Faults that need no disk: on a cached file, on a page shared by fork, and on a huge page.
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/events.h"
#include "platform/linux/residency.h"
#include "platform/page_cache.h"
#include "platform/pages.h"
#include "storage/test_file.h"

// A window is what a fault maps by default. The file's number keeps it apart from others' files.
enum { WINDOW_BYTES = 65536, FILE_NUMBER = 1000, COW_PAGES = 1024, HUGE_BYTES = 16 * MIB };

typedef struct {
    char *start;
    size_t size_bytes, stride_bytes;
    char value;
    TestFile file;
    int fd, sockets[2];
    pid_t child;
    uint64_t proved; // touches after which the page was as their kind requires
} Region;

static size_t file_offset(const Region *region, size_t at) {
    return region->size_bytes - WINDOW_BYTES - at;
}

// A fault maps nothing beyond its own mapping, whatever fault-around and large folios would allow.
// The windows are in reverse order, or the kernel would merge them.
static void map_windows(void *state) {
    Region *region = state;
    for (size_t at = 0; at < region->size_bytes; at += WINDOW_BYTES)
        if (mmap(region->start + at, WINDOW_BYTES, PROT_READ, MAP_SHARED | MAP_FIXED, region->fd,
                 (off_t)file_offset(region, at)) == MAP_FAILED)
            fail_errno("mapping a test file");
}

static void read_windows(void *state) {
    Region *region = state;
    for (size_t at = 0; at < region->size_bytes; at += WINDOW_BYTES)
        KEEP(*(volatile char *)(region->start + at));
}

static void check_windows(void *state) {
    Region *region = state;
    for (size_t at = 0; at < region->size_bytes; at += WINDOW_BYTES)
        region->proved += *(uint64_t *)(region->start + at) ==
                          test_file_stamp(&region->file, file_offset(region, at) / BLOCK_BYTES);
}

static void time_cached(Region *region, const Series *series) {
    region->file = test_file(data_folder(), series_file_bytes(series), FILE_NUMBER);
    skip_for(test_file_make(&region->file));
    region->size_bytes = region->file.size_bytes;
    region->fd = test_file_open(&region->file);
    forbid_readahead(region->fd); // so that the cache holds single pages on any file system
    if (cached_bytes(region->fd, 0, region->size_bytes) < region->size_bytes)
        warm_cache(region->fd, 0, region->size_bytes);
    region->start = map_untouched(region->size_bytes);
    time_events(
        (Event){map_windows, read_windows, check_windows, region->size_bytes / WINDOW_BYTES},
        region, series_budget_ns(series));
    CHECK(munmap(region->start, region->size_bytes));
    CHECK(close(region->fd));
}

static void write_pages(void *state) {
    Region *region = state;
    touch_every(region->stride_bytes, region->start, region->size_bytes, ++region->value);
}

// The child outlives the writes. Without it the kernel would only make each page writable again.
static void share_with_child(void *state) {
    Region *region = state;
    char go = 0;
    if ((region->child = fork_child()) == 0) {
        write_exactly(region->sockets[1], &go, 1);
        read_exactly(region->sockets[1], &go, 1);
        uint64_t unchanged = 0;
        for (size_t at = 0; at < region->size_bytes; at += region->stride_bytes)
            unchanged += region->start[at] == region->value;
        write_exactly(region->sockets[1], &unchanged, sizeof unchanged);
        _exit(0);
    }
    read_exactly(region->sockets[0], &go, 1);
}

static void ask_child(void *state) {
    Region *region = state;
    uint64_t unchanged;
    write_exactly(region->sockets[0], "", 1);
    wait_for_success(region->child);
    read_exactly(region->sockets[0], &unchanged, sizeof unchanged);
    region->proved += unchanged;
}

static void time_cow(Region *region, const Series *series) {
    region->stride_bytes = page_bytes();
    region->size_bytes = COW_PAGES * region->stride_bytes;
    region->start = map_untouched(region->size_bytes);
    write_pages(region);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, region->sockets));
    time_events((Event){share_with_child, write_pages, ask_child, COW_PAGES}, region,
                series_budget_ns(series));
    CHECK(close(region->sockets[0]));
    CHECK(close(region->sockets[1]));
    CHECK(munmap(region->start, region->size_bytes));
}

static void count_and_drop(void *state) {
    Region *region = state;
    for (size_t at = 0; at < region->size_bytes; at += region->stride_bytes)
        region->proved +=
            resident_bytes(region->start + at, region->stride_bytes) == region->stride_bytes;
    drop_pages(region->start, region->size_bytes);
    if (region->proved == 0)
        skip("the kernel gives no huge pages. They are turned off (see "
             "/sys/kernel/mm/transparent_hugepage/enabled), or memory is too fragmented");
}

static void time_huge(Region *region, const Series *series) {
    Pages one = map_pages(1, true), pages = map_pages(HUGE_BYTES, true); // both are rounded up
    *region = (Region){
        .start = pages.start, .size_bytes = pages.size_bytes, .stride_bytes = one.size_bytes};
    unmap_pages(&one);
    require_memory(region->size_bytes); // with 64 KiB pages, one huge page has 512 MiB
    uint64_t before = huge_pages_faulted();
    time_events((Event){NULL, write_pages, count_and_drop, pages.size_bytes / region->stride_bytes},
                region, series_budget_ns(series));
    uint64_t after = huge_pages_faulted();
    if (after)
        sample_count("huge_faults", after - before);
    unmap_pages(&pages);
}

static void measure(const Series *series) {
    void (*const kinds[])(Region *, const Series *) = {time_cached, time_cow, time_huge};
    Region region = {0};
    kinds[SERIES_CHOICE(series, "kind", "cached", "cow", "huge")](&region, series);
    sample_count("proved_pages", region.proved);
}

EXPERIMENT(memory_fault,
           .summary = "A fault on a cached file, a page shared by fork or a huge page",
           .example = "kind=cow", .options = "size=", .measure = measure)
