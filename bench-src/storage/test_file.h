// Test files: fully written with bytes that do not compress, and given their name only when whole.
// A file is made once and then reused. Whoever owns the folder removes it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "harness/series.h"

enum { BLOCK_BYTES = 4096, MIB = 1 << 20 };

#define TEST_FILE_PREFIX "osmeter-blocks-"

typedef struct {
    const char *folder, *name, *path;
    uint64_t size_bytes;
    uint64_t key;         // decides its content
    uint64_t block_bytes; // of each read: a multiple of BLOCK_BYTES
} TestFile;

// The setting `data_dir`. Skips the series if there is none.
const char *data_folder(void);
// The series' `size`, which must be a whole number of MiB.
uint64_t series_file_bytes(const Series *series);
// The file, to be read in the series' `block`, if it has one.
TestFile in_blocks_of(const Series *series, TestFile file);

// Names a file without touching it. `number` tells files of one size apart.
TestFile test_file(const char *folder, uint64_t size_bytes, uint64_t number);
// What a block of the file begins with. Holes and unwritten extents give zero instead.
uint64_t test_file_stamp(const TestFile *file, uint64_t block);
bool test_file_exists(const TestFile *file);

// Each of these gives NULL, or else the reason why the file cannot be had.
const char *why_no_disk(const char *folder);
const char *why_no_room(const char *folder, uint64_t size_bytes);
// Writes the file unless it is there. Gives up early if that would take more than limit_s.
const char *test_file_make_within(const TestFile *file, uint64_t limit_s);
// The same, within a third of the plan's deadline.
const char *test_file_make(const TestFile *file);

// Skips the series if there is a reason.
void skip_for(const char *reason);
// A file on the data folder's disk, made if need be. Skips the series if it cannot be had.
TestFile local_test_file(uint64_t size_bytes, uint64_t number);

// For reading.
int test_file_open(const TestFile *file);
// For reading past the cache. Skips the series if the file system cannot.
int test_file_open_direct(const TestFile *file);
