#include "harness/series.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/outcome.h"

Series *settings(void) {
    static Series all;
    return &all;
}

void series_add(Series *series, const char *pair) {
    char *key = formatted("%s", pair);
    char *equals = strchr(key, '=');
    if (!equals || equals == key)
        bad_usage("'%s' is not of the form key=value", pair);
    *equals = '\0';
    size_t at = 0;
    while (at < series->count && strcmp(series->pairs[at].key, key) != 0)
        at++;
    if (at == MAX_PAIRS)
        bad_usage("more than %d key=value pairs", MAX_PAIRS);
    series->count += at == series->count;
    series->pairs[at].key = key;
    series->pairs[at].value = equals + 1;
}

void series_add_all(Series *series, const char *line) {
    char *copy = formatted("%s", line), *rest = NULL;
    for (char *pair = strtok_r(copy, " ", &rest); pair; pair = strtok_r(NULL, " ", &rest))
        series_add(series, pair);
    free(copy);
}

const char *series_text_or(const Series *series, const char *key, const char *fallback) {
    for (size_t i = 0; i < series->count; i++)
        if (strcmp(series->pairs[i].key, key) == 0 && *series->pairs[i].value)
            return series->pairs[i].value;
    return fallback;
}

const char *series_text(const Series *series, const char *key) {
    const char *value = series_text_or(series, key, NULL);
    if (!value)
        bad_usage("%s=... is missing", key);
    return value;
}

uint64_t parse_number(const char *name, const char *text) {
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno)
        bad_usage("%s must be a whole number (sizes in bytes), not '%s'", name, text);
    return number;
}

uint64_t series_number(const Series *series, const char *key) {
    return parse_number(key, series_text(series, key));
}

uint64_t series_number_or(const Series *series, const char *key, uint64_t fallback) {
    return series_text_or(series, key, NULL) ? series_number(series, key) : fallback;
}

uint64_t series_number_in(const Series *series, const char *key, uint64_t least, uint64_t most) {
    uint64_t number = series_number(series, key);
    if (number < least || number > most)
        bad_usage("%s must be from %" PRIu64 " to %" PRIu64 ", not %" PRIu64, key, least, most,
                  number);
    return number;
}

bool series_is(const Series *series, const char *key, const char *value) {
    return strcmp(series_text_or(series, key, ""), value) == 0;
}

unsigned series_choice(const Series *series, const char *key, const char *const *choices) {
    char valid[512] = "";
    for (unsigned i = 0; choices[i]; i++) {
        if (series_is(series, key, choices[i]))
            return i;
        list_append(valid, sizeof valid, choices[i]);
    }
    bad_usage("unknown %s '%s'. Valid choices: %s", key, series_text_or(series, key, ""), valid);
}

uint64_t series_duration_or(const Series *series, const char *key, uint64_t fallback) {
    // So that a count of nanoseconds does not overflow.
    enum { LONGEST = 1000000000 };
    return series_text_or(series, key, NULL) ? series_number_in(series, key, 0, LONGEST) : fallback;
}

uint64_t series_budget_ns(const Series *series) {
    return series_duration_or(series, "ms", 10) * 1000000;
}

bool plan_has_visits(void) {
    return series_number_or(settings(), "visits", 0) > 0 || series_is(settings(), "is_visit", "1");
}
