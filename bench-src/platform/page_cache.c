#include "platform/page_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/outcome.h"

void forbid_readahead(int fd) {
    CHECK_ERROR_NUMBER(posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM));
}

void warm_cache(int fd, uint64_t offset_bytes, uint64_t size_bytes) {
    enum { CHUNK_BYTES = 1 << 20, AHEAD_BYTES = 4 * CHUNK_BYTES };
    char *chunk = map_untouched(CHUNK_BYTES);
    uint64_t end_bytes = offset_bytes + size_bytes;
    for (uint64_t at = offset_bytes; at < end_bytes; at += CHUNK_BYTES) {
        // Keeps the disk busy, but unlike readahead it stops at the range's end.
        if (at + AHEAD_BYTES < end_bytes)
            CHECK_ERROR_NUMBER(
                posix_fadvise(fd, (off_t)(at + AHEAD_BYTES), CHUNK_BYTES, POSIX_FADV_WILLNEED));
        // A page that was read only once is the first to go: it would not displace older files.
        for (int reading = 0; reading < 2; reading++)
            if (CHECK(pread(fd, chunk, CHUNK_BYTES, (off_t)at)) != CHUNK_BYTES)
                fail("a test file ends early");
    }
    CHECK(munmap(chunk, CHUNK_BYTES));
}

void evict_from(int fd, uint64_t offset_bytes) {
    // Dirty pages would stay. Some file systems refuse to sync a file that is open for reading.
    if (fdatasync(fd) < 0 && errno != EBADF && errno != EINVAL && errno != EROFS)
        fail_errno("syncing a test file");
    CHECK_ERROR_NUMBER(posix_fadvise(fd, (off_t)offset_bytes, 0, POSIX_FADV_DONTNEED));
}

static char *map(int fd, uint64_t offset_bytes, uint64_t size_bytes) {
    char *start =
        fd < 0 ? mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
               : mmap(NULL, size_bytes, PROT_READ, MAP_SHARED, fd, (off_t)offset_bytes);
    if (start == MAP_FAILED)
        fail_errno("mapping %s", fd < 0 ? "memory" : "a test file");
    return start;
}

uint64_t cached_bytes(int fd, uint64_t offset_bytes, uint64_t size_bytes) {
    uint64_t page = page_bytes(), pages = (size_bytes + page - 1) / page, cached_pages = 0;
    unsigned char *present = allocate(pages, 1);
    char *start = map(fd, offset_bytes, size_bytes);
    CHECK(mincore(start, size_bytes, present));
    CHECK(munmap(start, size_bytes));
    for (uint64_t i = 0; i < pages; i++)
        cached_pages += present[i] & 1;
    free(present);
    return cached_pages * page;
}

uint64_t page_bytes(void) {
    return (uint64_t)CHECK(sysconf(_SC_PAGESIZE));
}

char *map_untouched(uint64_t size_bytes) {
    char *start = map(-1, 0, size_bytes);
    // A kernel without huge pages does not know the advice.
    if (madvise(start, size_bytes, MADV_NOHUGEPAGE) < 0 && errno != EINVAL)
        fail_errno("refusing huge pages");
    return start;
}

char *map_without_readahead(int fd, uint64_t size_bytes) {
    char *start = map(fd, 0, size_bytes);
    CHECK(madvise(start, size_bytes, MADV_RANDOM));
    return start;
}
