// The peer's services for remote_read. They act on the test file of the given size in the server's
// data folder, which is the folder that it exports.
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "peer/service.h"
#include "platform/mounts.h"
#include "platform/page_cache.h"
#include "storage/walk.h"

enum { LONGEST_WALK_MS = 60000 };

static TestFile file_of(const PeerCall *call) {
    const Series *arguments = &call->arguments;
    return in_blocks_of(arguments, test_file(data_folder(), series_file_bytes(arguments), 0));
}

static void report_disk(PeerCall *call) {
    uint64_t read_bytes;
    if (count_disk_read_bytes(data_folder(), &read_bytes))
        peer_reply_count(call, "disk_read_bytes", read_bytes);
}

static const char *why_not_cold(const char *folder) {
    if (strcmp(filesystem_type(folder), "zfs") == 0)
        return "the data folder is on zfs, whose own cache cannot be emptied of one file. "
               "Name a folder on another file system with osmeter_data_dir";
    return why_no_disk(folder);
}

// Makes the file if need be, and evicts or caches it. Replies with `problem` if it cannot be had.
static void prepare(PeerCall *call) {
    bool warm = SERIES_CHOICE(&call->arguments, "server_cache", "cold", "warm") == 1;
    TestFile file = file_of(call);
    if (!CAN_LIST_CACHE)
        skip("this system does not show which pages of a file are cached");
    const char *problem = warm ? NULL : why_not_cold(file.folder);
    if (problem || (problem = test_file_make(&file))) {
        peer_reply_text(call, "problem", problem);
        return;
    }
    int fd = test_file_open(&file);
    if (!warm)
        evict_from(fd, 0);
    else if (cached_bytes(fd, 0, file.size_bytes) < file.size_bytes)
        warm_cache(fd, 0, file.size_bytes);
    peer_reply_count(call, "cached_bytes", cached_bytes(fd, 0, file.size_bytes));
    if (!warm)
        peer_reply_count(call, "cold_page_bytes", page_bytes());
    CHECK(close(fd));
    report_disk(call);
}

// Reads through the cache and with readahead, as the NFS server does on a client's behalf.
static void read_here(PeerCall *call) {
    const Series *arguments = &call->arguments;
    uint64_t budget_ns = series_number_in(arguments, "ms", 0, LONGEST_WALK_MS) * 1000000;
    TestFile file = file_of(call);
    int fd = test_file_open(&file);
    Walk walk = walk_begin(&file, fd, file.size_bytes, series_order(arguments),
                           series_number(arguments, "key"));
    walk_cold(&walk, series_is(arguments, "server_cache", "cold") ? page_bytes() : 0);
    Timed timed = walk_timed(&walk, budget_ns);
    peer_reply_count(call, "count", timed.count);
    peer_reply_count(call, "elapsed_ns", timed.elapsed_ns);
    Series findings = walk_findings(&walk);
    for (size_t i = 0; i < findings.count; i++)
        peer_reply_text(call, findings.pairs[i].key, findings.pairs[i].value);
    walk_end(&walk);
    CHECK(close(fd));
}

PEER_SERVICE(file_prepare, prepare)
PEER_SERVICE(file_disk, report_disk)
PEER_SERVICE(file_read, read_here)
