// The kernel's file cache, one file at a time. Nothing here disturbs another file's pages.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Makes a read that misses fetch its own pages and no others.
void forbid_readahead(int fd);
// Reads a range of whole MiB, so that it is cached as data in use.
void warm_cache(int fd, uint64_t offset_bytes, uint64_t size_bytes);
// Drops the pages from an offset to the file's end, except those that someone has mapped.
void evict_from(int fd, uint64_t offset_bytes);
// How much of a range is cached. The offset is a whole number of pages.
uint64_t cached_bytes(int fd, uint64_t offset_bytes, uint64_t size_bytes);

uint64_t page_bytes(void);
// Anonymous memory in base pages, not yet touched.
char *map_untouched(uint64_t size_bytes);
// The file, mapped so that each fault reads one page.
char *map_without_readahead(int fd, uint64_t size_bytes);
