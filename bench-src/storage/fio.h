// fio, made to read a test file as a walk does: one block at a time, after the same warm-up.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "harness/series.h"
#include "storage/walk.h"

typedef struct {
    const TestFile *file;
    Order order;
    bool by_faults;           // touches the pages of a mapping, in place of direct reads
    uint64_t readers;         // if set, so many jobs, each on the file of its own number
    uint64_t cold_page_bytes; // if set, it reads the blocks that walk_cold() would
} FioJob;

void fio_run(FioJob job, uint64_t budget_ns);
