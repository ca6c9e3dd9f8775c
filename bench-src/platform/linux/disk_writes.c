#include "platform/linux/disk_writes.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "platform/procfs.h"

uint64_t dirtied_bytes(void) {
    struct rusage counts;
    CHECK(getrusage(RUSAGE_SELF, &counts));
    return (uint64_t)counts.ru_oublock * 512;
}

static void read_cache_mode(char *line, void *writes_back) {
    *(bool *)writes_back = strcmp(line, "write back\n") == 0;
}

// The sixteenth field, from Linux 5.5.
static void read_flushes(char *line, void *flushes) {
    sscanf(line, "%*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64,
           (uint64_t *)flushes);
}

// Only a whole disk counts them: not a partition, nor a RAID, LVM or encrypted device above it.
static uint64_t flushes_under(const char *device) {
    if (access(formatted("%s/partition", device), F_OK) == 0)
        return flushes_under(formatted("%s/..", device));
    uint64_t flushes = 0;
    glob_t lower;
    if (glob(formatted("%s/slaves/*", device), 0, NULL, &lower) == 0) {
        for (size_t i = 0; i < lower.gl_pathc; i++)
            flushes += flushes_under(lower.gl_pathv[i]);
        globfree(&lower);
        return flushes;
    }
    bool writes_back = false;
    each_line(formatted("%s/queue/write_cache", device), read_cache_mode, &writes_back);
    if (writes_back)
        each_line(formatted("%s/stat", device), read_flushes, &flushes);
    return flushes;
}

bool count_disk_flushes(const char *folder, uint64_t *flushes) {
    struct stat status;
    CHECK(stat(folder, &status));
    *flushes = flushes_under(
        formatted("/sys/dev/block/%u:%u", major(status.st_dev), minor(status.st_dev)));
    return *flushes > 0; // none since boot is a device that keeps no count, as multipath NVMe is
}
