#include "harness/sample.h"

#include "harness/record.h"
#include "platform/affinity.h"
#include "platform/system.h"

static const Series *current_series;
static uint64_t current_round;
static Record pending;

void sample_begin(const Series *series, uint64_t round) {
    current_series = series;
    current_round = round;
}

const Series *sample_series(void) {
    return current_series;
}

uint64_t sample_round(void) {
    return current_round;
}

static void begin(Record *record, const char *type) {
    record_begin(record, type);
    record_count(record, "round", current_round);
    record_series(record, "series", current_series);
}

static Record *values(void) {
    if (pending.length == 0) {
        begin(&pending, "sample");
        record_open(&pending, "values");
    }
    return &pending;
}

void sample_count(const char *name, uint64_t value) {
    record_count(values(), name, value);
}

void sample_real(const char *name, double value) {
    record_real(values(), name, value);
}

void sample_text(const char *name, const char *value) {
    record_text(values(), name, value);
}

void sample_placement(const char *name, uint64_t value) {
    if (CAN_PIN)
        sample_count(name, value);
}

void sample_emit(void) {
    if (pending.length == 0)
        return;
    record_close(&pending);
    if (CAN_PIN)
        record_count(&pending, "cpu", (uint64_t)current_cpu());
    record_write(&pending);
    pending.length = 0;
}

void sample_emit_problem(const char *type, const char *reason) {
    Record record;
    begin(&record, type);
    record_text(&record, "reason", reason);
    record_write(&record);
}
