// The kernel's counts of writes on their way to a disk.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// What this process has given the disk to write. A cached page counts when it turns dirty, so a
// page that is written again counts again only if it went to the disk in between.
uint64_t dirtied_bytes(void);
// Flushes so far, by anyone, of the write caches of the disks under a folder. False if none has
// such a cache, or the kernel does not tell the disks or count their flushes.
bool count_disk_flushes(const char *folder, uint64_t *flushes);
