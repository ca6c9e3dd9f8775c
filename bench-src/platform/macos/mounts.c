#include "platform/mounts.h"

#include <sys/mount.h>

#include "harness/outcome.h"

static struct statfs mount_of(const char *folder) {
    struct statfs found;
    if (statfs(folder, &found) < 0)
        fail_errno("cannot use the folder %s", folder);
    return found;
}

const char *filesystem_type(const char *folder) {
    struct statfs found = mount_of(folder);
    return formatted("%s", found.f_fstypename);
}

uint64_t free_bytes(const char *folder) {
    struct statfs found = mount_of(folder);
    return found.f_bavail * found.f_bsize;
}

bool count_read_requests(const char *, uint64_t *) {
    return false;
}

bool count_disk_read_bytes(const char *, uint64_t *) {
    return false;
}
