// The file system under a folder, and the kernel's counts of the reads that it passed on.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Such as "ext4" or "nfs4"; "unknown" if the kernel does not say.
const char *filesystem_type(const char *folder);
// What an ordinary user may still write there.
uint64_t free_bytes(const char *folder);

// READ requests sent so far: by this mount for NFS, by all mounts for SMB. False for other kinds.
bool count_read_requests(const char *folder, uint64_t *requests);
// Bytes read so far from the folder's block device, by anyone, or else from all block devices.
// False if they are not counted.
bool count_disk_read_bytes(const char *folder, uint64_t *read_bytes);
