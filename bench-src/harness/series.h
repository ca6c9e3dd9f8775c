// A series is one line of a plan: key=value pairs that say what to measure.
// Settings are pairs too, given once for the run; they say where (CPUs, folders, addresses).
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_PAIRS = 24 };

typedef struct {
    size_t count;
    struct {
        const char *key, *value;
    } pairs[MAX_PAIRS];
} Series;

// Adds "key=value", replacing an earlier value of that key. The text is copied.
void series_add(Series *series, const char *pair);
// Adds each pair of a space-separated line.
void series_add_all(Series *series, const char *line);

// A missing or malformed value is bad usage, except in the forms that take a fallback.
const char *series_text(const Series *series, const char *key);
const char *series_text_or(const Series *series, const char *key, const char *fallback);
uint64_t series_number(const Series *series, const char *key);
uint64_t series_number_or(const Series *series, const char *key, uint64_t fallback);
uint64_t series_number_in(const Series *series, const char *key, uint64_t least, uint64_t most);
// Seconds or milliseconds, as the key says.
uint64_t series_duration_or(const Series *series, const char *key, uint64_t fallback);
bool series_is(const Series *series, const char *key, const char *value);

// The position of the key's value among the given words.
#define SERIES_CHOICE(series, key, ...)                                                            \
    series_choice(series, key, (const char *const[]){__VA_ARGS__, NULL})
unsigned series_choice(const Series *series, const char *key, const char *const *choices);

// The time to spend on the series in one round: its `ms`, 10 by default.
uint64_t series_budget_ns(const Series *series);

// Whether the plan measures some series often and briefly (see schedule.h), or is itself one of
// many such visits, as its setting is_visit=1 says.
bool plan_has_visits(void);

uint64_t parse_number(const char *name, const char *text);

// Read them with the functions above. An empty value counts as absent.
Series *settings(void);
