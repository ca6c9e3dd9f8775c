#include "storage/test_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/supervisor.h"
#include "platform/mounts.h"
#include "platform/page_cache.h"

enum { CHUNK_BYTES = 4 * MIB, SYNC_EVERY_BYTES = 256 * MIB, KEEP_FREE_BYTES = 64 * MIB };
// A drive's write cache makes the first moments too quick to judge its speed by.
enum { JUDGE_SPEED_AFTER_S = 9 };

const char *data_folder(void) {
    const char *folder = series_text_or(settings(), "data_dir", NULL);
    if (!folder)
        skip("it needs a folder for its test files: give --set data_dir=DIR");
    return folder;
}

uint64_t series_file_bytes(const Series *series) {
    uint64_t size_bytes = series_number_in(series, "size", MIB, UINT64_C(1) << 50);
    if (size_bytes % MIB)
        bad_usage("size must be a whole number of MiB, not %" PRIu64 " bytes", size_bytes);
    return size_bytes;
}

TestFile test_file(const char *folder, uint64_t size_bytes, uint64_t number) {
    char *name = formatted(TEST_FILE_PREFIX "%" PRIu64 ".%" PRIu64, size_bytes, number);
    return (TestFile){
        .folder = folder,
        .name = name,
        .path = formatted("%s/%s", folder, name),
        .size_bytes = size_bytes,
        .key = random_next(&(Random){size_bytes + number}),
        .block_bytes = BLOCK_BYTES,
    };
}

TestFile in_blocks_of(const Series *series, TestFile file) {
    if (series_text_or(series, "block", NULL))
        file.block_bytes = series_number_in(series, "block", BLOCK_BYTES, file.size_bytes / 8);
    if (file.block_bytes % BLOCK_BYTES)
        bad_usage("block must be a multiple of %d", BLOCK_BYTES);
    return file;
}

uint64_t test_file_stamp(const TestFile *file, uint64_t block) {
    return random_next(&(Random){file->key + block});
}

bool test_file_exists(const TestFile *file) {
    struct stat status;
    return lstat(file->path, &status) == 0 && S_ISREG(status.st_mode) &&
           (uint64_t)status.st_size == file->size_bytes;
}

const char *why_no_disk(const char *folder) {
    const char *type = filesystem_type(folder);
    if (strcmp(type, "tmpfs") && strcmp(type, "ramfs") && strcmp(type, "devtmpfs"))
        return NULL;
    return formatted("the data folder is on %s, which is memory and not a disk. "
                     "Name a folder on a disk with --data-dir",
                     type);
}

const char *why_no_room(const char *folder, uint64_t size_bytes) {
    // A fifth of the free space is left to other programs, and to the run's smaller files.
    uint64_t needed_bytes = size_bytes + size_bytes / 4 + KEEP_FREE_BYTES;
    uint64_t found_bytes = free_bytes(folder);
    if (found_bytes >= needed_bytes)
        return NULL;
    return formatted("the disk has too little space: %" PRIu64 " MiB of test data needs %" PRIu64
                     " MiB free, and there are %" PRIu64,
                     size_bytes / MIB, needed_bytes / MIB, found_bytes / MIB);
}

// No two blocks are alike, in this file or another, so deduplication gains nothing either.
static void fill(uint64_t *words, const TestFile *file, uint64_t offset_bytes, size_t size_bytes) {
    for (size_t block = 0; block < size_bytes / BLOCK_BYTES; block++) {
        Random random = {file->key + offset_bytes / BLOCK_BYTES + block};
        for (size_t i = 0; i < BLOCK_BYTES / sizeof *words; i++)
            *words++ = random_next(&random);
    }
}

static const char *why_unwritable(const TestFile *file) {
    return formatted("cannot write %s: %s", file->path, strerror(errno));
}

static const char *why_too_slow(const TestFile *file, uint64_t done_bytes, double elapsed_s,
                                uint64_t limit_s) {
    double needed_s = elapsed_s * (double)file->size_bytes / (double)done_bytes;
    uint64_t judge_after_s = limit_s < JUDGE_SPEED_AFTER_S ? limit_s : JUDGE_SPEED_AFTER_S;
    if (elapsed_s < (double)judge_after_s || needed_s <= (double)limit_s)
        return NULL;
    return formatted("the disk is too slow: writing %" PRIu64 " MiB would take %.0f s, and %" PRIu64
                     " s are allowed",
                     file->size_bytes / MIB, needed_s, limit_s);
}

static const char *write_content(int fd, const TestFile *file, uint64_t limit_s) {
    void *chunk = map_untouched(CHUNK_BYTES);
    const char *problem = NULL;
    uint64_t start_ns = unpaused_ns();
    for (uint64_t done = 0; done < file->size_bytes && !problem;) {
        uint64_t left = file->size_bytes - done, size = left < CHUNK_BYTES ? left : CHUNK_BYTES;
        fill(chunk, file, done, size);
        errno = ENOSPC; // what a short write means
        bool written = write(fd, chunk, size) == (ssize_t)size;
        done += size;
        bool sync = done % SYNC_EVERY_BYTES == 0 || done == file->size_bytes;
        if (!written || (sync && fsync(fd) < 0))
            problem = why_unwritable(file);
        else if (done < file->size_bytes)
            problem = why_too_slow(file, done, (double)(unpaused_ns() - start_ns) / 1e9, limit_s);
    }
    unmap(chunk, CHUNK_BYTES);
    return problem;
}

// For direct writes where it can, so that a large file does not push others out of the cache.
// That takes a second open(): a refused one still creates the file, and SMB cannot be switched
// later.
static int create(const char *path) {
    // Readable by all, whatever the umask: over NFS, root reads as nobody.
    mode_t mask = umask(0);
    int plain = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    umask(mask);
    int direct = plain < 0 ? -1 : open_direct(path, O_WRONLY | O_NOFOLLOW);
    if (direct < 0)
        return plain;
    CHECK(close(plain));
    return direct;
}

const char *test_file_make_within(const TestFile *file, uint64_t limit_s) {
    if (test_file_exists(file))
        return NULL;
    char *partial = formatted("%s.partial", file->path);
    if (unlink(partial) < 0 && errno != ENOENT) // left by a round that was killed
        return why_unwritable(file);
    // A small disk costs only the larger files. A full one is a fault, to be mended and resumed.
    if (free_bytes(file->folder) < MIB)
        fail("cannot write %s: %s. Make room there", file->path, strerror(ENOSPC));
    const char *problem = why_no_room(file->folder, file->size_bytes);
    if (problem)
        return problem;
    int fd = create(partial);
    if (fd < 0)
        return why_unwritable(file);
    problem = write_content(fd, file, limit_s);
    if (close(fd) < 0 || (!problem && rename(partial, file->path) < 0))
        problem = why_unwritable(file);
    bool is_full = problem && free_bytes(file->folder) < CHUNK_BYTES;
    if (problem)
        CHECK(unlink(partial));
    if (is_full)
        fail("%s. Make room there", problem);
    return problem;
}

const char *test_file_make(const TestFile *file) {
    // Well short of the half at which a series counts as hung.
    return test_file_make_within(file, plan_deadline_s() / 3);
}

void skip_for(const char *reason) {
    if (reason)
        skip("%s", reason);
}

TestFile local_test_file(uint64_t size_bytes, uint64_t number) {
    TestFile file = test_file(data_folder(), size_bytes, number);
    skip_for(why_no_disk(file.folder));
    skip_for(test_file_make(&file));
    return file;
}

int test_file_open(const TestFile *file) {
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        fail_errno("cannot open %s", file->path);
    return fd;
}

int test_file_open_direct(const TestFile *file) {
    int fd = open_direct(file->path, O_RDONLY);
    if (fd < 0 && errno == EINVAL)
        skip("%s does not allow direct reads, so its cache cannot be kept out of the figure",
             filesystem_type(file->folder));
    if (fd < 0)
        fail_errno("cannot open %s", file->path);
    return fd;
}
