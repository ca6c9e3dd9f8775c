#include "platform/page_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "harness/outcome.h"

void forbid_readahead(int fd) {
    CHECK(fcntl(fd, F_RDAHEAD, 0));
}

// Only advice, which a network file system may refuse.
void fetch_soon(int fd, uint64_t offset_bytes, int size_bytes) {
    fcntl(fd, F_RDADVISE, &(struct radvisory){(off_t)offset_bytes, size_bytes});
}

void evict_from(int fd, uint64_t offset_bytes) {
    struct stat status;
    CHECK(fstat(fd, &status));
    uint64_t size_bytes = (uint64_t)status.st_size;
    if (offset_bytes >= size_bytes)
        return;
    char *start = map_without_readahead(fd, size_bytes);
    CHECK(msync(start + offset_bytes, size_bytes - offset_bytes, MS_INVALIDATE));
    unmap(start, size_bytes);
}

// F_NOCACHE adds nothing to the cache, but a read is still served from what is there.
int open_direct(const char *path, int flags) {
    int fd = open(path, flags | O_CLOEXEC);
    if (fd < 0)
        return fd;
    CHECK(fcntl(fd, F_NOCACHE, 1));
    forbid_readahead(fd);
    if ((flags & O_ACCMODE) == O_RDONLY)
        evict_from(fd, 0);
    return fd;
}
