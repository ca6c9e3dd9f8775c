#include "harness/record.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/outcome.h"

// fail() writes a record, so a fault in writing one cannot go through it.
__attribute__((noreturn)) static void give_up(const char *reason) {
    fprintf(stderr, "osmeter-bench: cannot write a result: %s\n", reason);
    _exit(EXIT_FAILED);
}

__attribute__((format(printf, 2, 3))) static void append(Record *record, const char *format, ...) {
    size_t room = sizeof record->text - record->length;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(record->text + record->length, room, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= room)
        give_up("the record is too long");
    record->length += (size_t)length;
}

static void append_string(Record *record, const char *text) {
    append(record, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '"' || *c == '\\')
            append(record, "\\%c", *c);
        else if (*c < 0x20)
            append(record, "\\u%04x", *c);
        else
            append(record, "%c", *c);
    }
    append(record, "\"");
}

static void append_key(Record *record, const char *key) {
    if (record->text[record->length - 1] != '{')
        append(record, ",");
    append_string(record, key);
    append(record, ":");
}

void record_begin(Record *record, const char *type) {
    record->length = 0;
    append(record, "{");
    record_text(record, "type", type);
}

void record_text(Record *record, const char *key, const char *value) {
    append_key(record, key);
    append_string(record, value);
}

void record_count(Record *record, const char *key, uint64_t value) {
    append_key(record, key);
    append(record, "%" PRIu64, value);
}

void record_real(Record *record, const char *key, double value) {
    if (!isfinite(value))
        fail("%s is not a finite number", key);
    append_key(record, key);
    append(record, "%.9g", value);
}

static bool is_whole_number(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= 20 && !text[digits] && (text[0] != '0' || digits == 1);
}

void record_series(Record *record, const char *key, const Series *series) {
    record_open(record, key);
    for (size_t i = 0; i < series->count; i++) {
        append_key(record, series->pairs[i].key);
        if (is_whole_number(series->pairs[i].value))
            append(record, "%s", series->pairs[i].value);
        else
            append_string(record, series->pairs[i].value);
    }
    record_close(record);
}

void record_open(Record *record, const char *key) {
    append_key(record, key);
    append(record, "{");
}

void record_close(Record *record) {
    append(record, "}");
}

void record_write(Record *record) {
    append(record, "}\n");
    for (size_t done = 0; done < record->length;) {
        ssize_t written = write(STDOUT_FILENO, record->text + done, record->length - done);
        if (written < 0 && errno != EINTR)
            give_up(strerror(errno));
        done += written > 0 ? (size_t)written : 0;
    }
}
