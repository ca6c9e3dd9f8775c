// The mappings of page_cache.h and pages.h.
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "platform/page_cache.h"
#include "platform/pages.h"

static char *map(int fd, uint64_t offset_bytes, uint64_t size_bytes) {
    char *start =
        fd < 0 ? mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
               : mmap(NULL, size_bytes, PROT_READ, MAP_SHARED, fd, (off_t)offset_bytes);
    if (start == MAP_FAILED)
        fail_errno("mapping %s", fd < 0 ? "memory" : "a test file");
    return start;
}

void unmap(void *start, uint64_t size_bytes) {
    CHECK(munmap(start, size_bytes));
}

uint64_t cached_bytes(int fd, uint64_t offset_bytes, uint64_t size_bytes) {
    uint64_t page = page_bytes(), pages = (size_bytes + page - 1) / page, cached_pages = 0;
    unsigned char *present = allocate(pages, 1);
    char *start = map(fd, offset_bytes, size_bytes);
    CHECK(mincore(start, size_bytes, (void *)present));
    unmap(start, size_bytes);
    for (uint64_t i = 0; i < pages; i++)
        cached_pages += present[i] & 1;
    free(present);
    return cached_pages * page;
}

uint64_t allocated_bytes(int fd) {
    struct stat status;
    CHECK(fstat(fd, &status));
    return (uint64_t)status.st_blocks * 512;
}

uint64_t page_bytes(void) {
    return (uint64_t)CHECK(sysconf(_SC_PAGESIZE));
}

char *map_untouched(uint64_t size_bytes) {
    char *start = map(-1, 0, size_bytes);
#ifdef MADV_NOHUGEPAGE
    // A kernel without huge pages does not know the advice.
    if (madvise(start, size_bytes, MADV_NOHUGEPAGE) < 0 && errno != EINVAL)
        fail_errno("refusing huge pages");
#endif
    return start;
}

char *map_without_readahead(int fd, uint64_t size_bytes) {
    char *start = map(fd, 0, size_bytes);
    CHECK(madvise(start, size_bytes, MADV_RANDOM));
    return start;
}

static void *share(int fd, int flags, size_t size_bytes) {
    void *memory = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | flags, fd, 0);
    if (memory == MAP_FAILED)
        fail_errno("mapping %zu shared bytes", size_bytes);
    return memory;
}

void *map_shared(size_t size_bytes) {
    return share(-1, MAP_ANONYMOUS, size_bytes);
}

void *map_shared_file(int fd, size_t size_bytes) {
    if (CHECK(lseek(fd, 0, SEEK_END)) < (off_t)size_bytes)
        CHECK(ftruncate(fd, (off_t)size_bytes));
    return share(fd, 0, size_bytes);
}
