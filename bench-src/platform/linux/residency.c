#include "platform/linux/residency.h"

#include <errno.h>
#include <sys/mman.h>

#include "harness/outcome.h"
#include "platform/memory_limit.h"
#include "platform/page_cache.h"
#include "platform/procfs.h"

void require_memory(size_t size_bytes) {
    size_t available_bytes = available_memory_bytes();
    if (size_bytes > available_bytes / 2)
        skip("%zu MiB is over half of the %zu MiB of memory that is available", size_bytes >> 20,
             available_bytes >> 20);
}

size_t series_memory_bytes(const Series *series, const char *key) {
    size_t size_bytes = series_number_in(series, key, 1, SIZE_MAX), page = page_bytes();
    if (size_bytes % page)
        skip("%zu bytes are not a whole number of this host's pages, which have %zu", size_bytes,
             page);
    require_memory(size_bytes);
    return size_bytes;
}

void drop_pages(char *start, size_t size_bytes) {
    CHECK(madvise(start, size_bytes, MADV_DONTNEED));
}

// It allocates nothing, or the allocator could fill the very range that was just unmapped.
size_t resident_bytes(char *start, size_t size_bytes) {
    unsigned char present[4096];
    size_t page = page_bytes(), pages = size_bytes / page, resident = 0;
    for (size_t first = 0; first < pages; first += sizeof present) {
        size_t count = pages - first < sizeof present ? pages - first : sizeof present;
        if (mincore(start + first * page, count * page, present) == 0)
            for (size_t i = 0; i < count; i++)
                resident += present[i] & 1;
        else if (errno != ENOMEM)
            fail_errno("mincore");
    }
    return resident * page;
}

static void count_line(__attribute__((unused)) char *line, void *count) {
    ++*(uint64_t *)count;
}

uint64_t mapping_count(void) {
    uint64_t count = 0;
    each_line("/proc/self/maps", count_line, &count);
    return count;
}

uint64_t huge_pages_faulted(void) {
    uint64_t count;
    return read_labelled_number("/proc/vmstat", "thp_fault_alloc ", &count) ? count : 0;
}
