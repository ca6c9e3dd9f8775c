#include "platform/mounts.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include "harness/outcome.h"
#include "platform/procfs.h"

typedef struct {
    char type[64];
    bool is_nfs;
    uint64_t nfs_reads;
} Mount;

// The kernel writes a space, a tab, a newline and a backslash as three octal digits.
static void unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; to++) {
        unsigned code;
        bool escaped = sscanf(from, "\\%3o", &code) == 1 && strspn(from + 1, "01234567") >= 3;
        *to = escaped ? (char)code : *from;
        from += escaped ? 4 : 1;
    }
    *to = '\0';
}

static bool holds(const char *mount_point, const char *path) {
    size_t length = strcmp(mount_point, "/") == 0 ? 0 : strlen(mount_point);
    return strncmp(path, mount_point, length) == 0 && (path[length] == '/' || !path[length]);
}

// The deepest mount that holds the folder, and of two on one point, the later.
static Mount mount_of(const char *folder) {
    Mount found = {.type = "unknown"}, listed = {0};
    char path[PATH_MAX], point[PATH_MAX], *line = NULL;
    if (!realpath(folder, path))
        fail_errno("cannot use the folder %s", folder);
    FILE *table = fopen("/proc/self/mountstats", "re");
    if (!table)
        return found;
    bool in_found = false;
    for (size_t capacity = 0, depth = 0; getline(&line, &capacity, table) >= 0;) {
        uint64_t requests;
        if (sscanf(line, "device %*s mounted on %4095s with fstype %63s", point, listed.type) ==
            2) {
            unescape(point);
            in_found = holds(point, path) && strlen(point) >= depth;
            if (in_found) {
                found = listed;
                depth = strlen(point);
            }
        } else if (in_found && (sscanf(line, " READ: %" SCNu64, &requests) == 1 ||
                                sscanf(line, " READ_PLUS: %" SCNu64, &requests) == 1)) {
            found.is_nfs = true;
            found.nfs_reads += requests;
        }
    }
    free(line);
    CHECK(fclose(table));
    return found;
}

const char *filesystem_type(const char *folder) {
    Mount mount = mount_of(folder);
    return formatted("%s", mount.type);
}

uint64_t free_bytes(const char *folder) {
    struct statvfs space;
    if (statvfs(folder, &space) < 0)
        fail_errno("cannot use the folder %s", folder);
    return (uint64_t)space.f_bavail * space.f_frsize;
}

static bool count_smb_reads(uint64_t *requests) {
    FILE *table = fopen("/proc/fs/cifs/Stats", "re");
    if (!table)
        return false;
    bool found = false;
    *requests = 0;
    for (char line[512]; fgets(line, sizeof line, table);) {
        uint64_t of_share;
        if (sscanf(line, "Reads: %" SCNu64, &of_share) == 1) {
            *requests += of_share;
            found = true;
        }
    }
    CHECK(fclose(table));
    return found;
}

bool count_read_requests(const char *folder, uint64_t *requests) {
    Mount mount = mount_of(folder);
    if (strcmp(mount.type, "cifs") == 0 || strcmp(mount.type, "smb3") == 0)
        return count_smb_reads(requests);
    *requests = mount.nfs_reads;
    return mount.is_nfs;
}

static bool count_sectors_read(dev_t device, uint64_t *sectors) {
    char *path = formatted("/sys/dev/block/%u:%u/stat", major(device), minor(device));
    FILE *counts = fopen(path, "re");
    free(path);
    if (!counts)
        return false;
    // Mounting it read something, so 0 is a device that keeps no count, as a multipath NVMe may be.
    bool found = fscanf(counts, "%*s %*s %" SCNu64, sectors) == 1 && *sectors > 0;
    CHECK(fclose(counts));
    return found;
}

bool count_disk_read_bytes(const char *folder, uint64_t *read_bytes) {
    struct stat status;
    uint64_t sectors;
    if (stat(folder, &status) == 0 && count_sectors_read(status.st_dev, &sectors)) {
        *read_bytes = sectors * 512;
        return true;
    }
    // btrfs and FUSE have no one device, so all of the machine's disks stand in for it.
    uint64_t read_kib;
    if (!read_labelled_number("/proc/vmstat", "pgpgin ", &read_kib) || !read_kib)
        return false;
    *read_bytes = read_kib * 1024;
    return true;
}
