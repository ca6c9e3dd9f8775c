#include "platform/page_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "harness/outcome.h"

void forbid_readahead(int fd) {
    CHECK_ERROR_NUMBER(posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM));
}

void fetch_soon(int fd, uint64_t offset_bytes, int size_bytes) {
    CHECK_ERROR_NUMBER(posix_fadvise(fd, (off_t)offset_bytes, size_bytes, POSIX_FADV_WILLNEED));
}

void evict_from(int fd, uint64_t offset_bytes) {
    // Dirty pages would stay. Some file systems refuse to sync a file that is open for reading.
    if (fdatasync(fd) < 0 && errno != EBADF && errno != EINVAL && errno != EROFS)
        fail_errno("syncing a test file");
    CHECK_ERROR_NUMBER(posix_fadvise(fd, (off_t)offset_bytes, 0, POSIX_FADV_DONTNEED));
}

int open_direct(const char *path, int flags) {
    return open(path, flags | O_DIRECT | O_CLOEXEC);
}
