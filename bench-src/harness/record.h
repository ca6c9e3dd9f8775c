// One JSON object, written to standard output as one line by one write.
#pragma once

#include <stdint.h>

#include "harness/series.h"

typedef struct {
    char text[16384];
    size_t length;
} Record;

void record_begin(Record *record, const char *type);
void record_text(Record *record, const char *key, const char *value);
void record_count(Record *record, const char *key, uint64_t value);
void record_real(Record *record, const char *key, double value);
// The pairs as an object, with whole numbers as numbers.
void record_series(Record *record, const char *key, const Series *series);
// Fields added from here on go into a nested object, until it is closed.
void record_open(Record *record, const char *key);
void record_close(Record *record);
void record_write(Record *record);
