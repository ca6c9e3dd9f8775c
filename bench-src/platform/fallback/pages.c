#include "platform/pages.h"

#include "harness/bench.h"
#include "platform/fallback/fallback.h"
#include "platform/page_cache.h"

Pages map_pages(size_t size_bytes, bool) {
    char *start = map_untouched(size_bytes);
    return (Pages){start, size_bytes, .mapping = start, .mapping_bytes = size_bytes};
}

void unmap_pages(Pages *pages) {
    if (pages->mapping)
        unmap(pages->mapping, pages->mapping_bytes);
    *pages = (Pages){0};
}

void sample_pages(const Pages *, size_t) {
    uint64_t resident_bytes = process_resident_bytes();
    if (resident_bytes)
        sample_count("resident_bytes", resident_bytes);
}

void keep_from_children(const Pages *) {} // no tool is started
