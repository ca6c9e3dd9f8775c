#include "platform/page_cache.h"

#include <unistd.h>

#include "harness/outcome.h"

void warm_cache(int fd, uint64_t offset_bytes, uint64_t size_bytes) {
    enum { CHUNK_BYTES = 1 << 20, AHEAD_BYTES = 4 * CHUNK_BYTES };
    char *chunk = map_untouched(CHUNK_BYTES);
    uint64_t end_bytes = offset_bytes + size_bytes;
    for (uint64_t at = offset_bytes; at < end_bytes; at += CHUNK_BYTES) {
        // Keeps the disk busy, but unlike readahead it stops at the range's end.
        if (at + AHEAD_BYTES < end_bytes)
            fetch_soon(fd, at + AHEAD_BYTES, CHUNK_BYTES);
        // A page that was read only once is the first to go: it would not displace older files.
        for (int reading = 0; reading < 2; reading++)
            if (CHECK(pread(fd, chunk, CHUNK_BYTES, (off_t)at)) != CHUNK_BYTES)
                fail("a test file ends early");
    }
    unmap(chunk, CHUNK_BYTES);
}
