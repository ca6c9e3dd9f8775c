// Direct reads over a network file system, and the same reads made on the server itself.
// O_DIRECT does not cross the network: it passes the client's cache by, but not the server's.
#include <inttypes.h>
#include <unistd.h>

#include "harness/bench.h"
#include "peer/client.h"
#include "platform/mounts.h"
#include "platform/page_cache.h"
#include "storage/fio.h"
#include "storage/walk.h"

enum { SERVER_LIMIT_S = 900 }; // it may have a file to write first
static const char SILENT_SERVER[] = "Most likely the NFS or SMB server has stopped answering";

static void read_over_mount(const Series *series, const TestFile *file, uint64_t cold_page_bytes) {
    uint64_t before, after;
    blame_io_errors_on(SILENT_SERVER);
    bool counted = count_read_requests(file->folder, &before);
    time_direct_reads(file, series_order(series), cold_page_bytes, series_budget_ns(series));
    if (counted && count_read_requests(file->folder, &after))
        sample_count("read_requests", after - before);
    blame_io_errors_on(NULL);
}

static Series prepare_server(const Series *series, Peer *peer) {
    Series state = peer_ask(peer, SERVER_LIMIT_S, "file_prepare size=%s server_cache=%s",
                            series_text(series, "size"), series_text(series, "server_cache"));
    if (series_text_or(&state, "problem", NULL))
        skip("on the server, %s", series_text(&state, "problem"));
    return state;
}

static void read_on_server(const Series *series, Peer *peer) {
    sample_findings(peer_ask(
        peer, SERVER_LIMIT_S,
        "file_read size=%s server_cache=%s order=%s ms=%" PRIu64 " key=%" PRIu64 " block=%" PRIu64,
        series_text(series, "size"), series_text(series, "server_cache"),
        series_text(series, "order"), series_budget_ns(series) / 1000000,
        random_next(round_random()), series_number_or(series, "block", BLOCK_BYTES)));
}

static uint64_t cold_page_bytes_of(const Series *state, const TestFile *file) {
    uint64_t page_bytes = series_number_or(state, "cold_page_bytes", 0);
    if (page_bytes > file->size_bytes / 8)
        skip("the file is too small for the server's pages of %" PRIu64 " bytes", page_bytes);
    return page_bytes;
}

static void measure_with_peer(const Series *series, const TestFile *file) {
    Peer peer = peer_connect();
    Series before = prepare_server(series, &peer);
    uint64_t cold_page_bytes = cold_page_bytes_of(&before, file);
    if (series_is(series, "where", "server"))
        read_on_server(series, &peer);
    else
        read_over_mount(series, file, cold_page_bytes);
    sample_count("server_cached_bytes", series_number(&before, "cached_bytes"));
    if (series_text_or(&before, "disk_read_bytes", NULL)) {
        Series after = peer_ask(&peer, 0, "file_disk");
        sample_count("server_device_bytes", series_number(&after, "disk_read_bytes") -
                                                series_number(&before, "disk_read_bytes"));
    }
    peer_close(&peer);
}

// Nothing of ours runs on that server, so the most that can be done is to read the file first.
static void prepare_named_mount(const Series *series, const TestFile *file) {
    if (series_is(series, "server_cache", "cold"))
        skip("the server behind osmeter_remote_dir cannot be made to empty its cache; "
             "see the rows with the server's cache warm");
    skip_for(test_file_make(file));
    if (!shared_get(file->name)) {
        int fd = test_file_open(file);
        evict_from(fd, 0);
        warm_cache(fd, 0, file->size_bytes);
        evict_from(fd, 0); // from the client's cache
        CHECK(close(fd));
        shared_set(file->name, "read");
    }
}

static const char *named_mount(void) {
    return series_text_or(settings(), "remote_dir", NULL);
}

static TestFile file_on_mount(const Series *series) {
    const char *folder =
        named_mount() ? named_mount() : series_text_or(settings(), "nfs_dir", NULL);
    if (!folder)
        skip("%s", series_text_or(settings(), "nfs_problem",
                                  "there is no mount to read: add a server to the inventory, or "
                                  "name a mount with osmeter_remote_dir"));
    return in_blocks_of(series, test_file(folder, series_file_bytes(series), 0));
}

static void time_reads(const Series *series) {
    TestFile file = file_on_mount(series);
    if (named_mount()) {
        prepare_named_mount(series, &file);
        read_over_mount(series, &file, 0);
    } else {
        measure_with_peer(series, &file);
    }
}

static void run_fio(const Series *series) {
    TestFile file = file_on_mount(series);
    FioJob job = {.file = &file, .order = series_order(series)};
    if (named_mount()) {
        prepare_named_mount(series, &file);
    } else {
        Peer peer = peer_connect();
        Series state = prepare_server(series, &peer);
        job.cold_page_bytes = cold_page_bytes_of(&state, &file);
        peer_close(&peer);
    }
    fio_run(job, series_budget_ns(series));
}

static void measure(const Series *series) {
    SERIES_CHOICE(series, "where", "remote", "server");
    SERIES_CHOICE(series, "server_cache", "cold", "warm");
    series_order(series);
    measure_by_turns(series, time_reads, "fio", run_fio);
}

EXPERIMENT(remote_read, .summary = "Direct 4 KiB reads over NFS or another mount",
           .example = "where=remote server_cache=warm order=random size=67108864 ms=200",
           .options = "block= tool= pairs=", .measure = measure, .stall_cause = SILENT_SERVER)
