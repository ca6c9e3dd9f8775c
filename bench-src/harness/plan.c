#include "harness/plan.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/outcome.h"

enum { MAX_PLAN_BYTES = 1 << 20 };
static const char FIRST_LINE[] = "osmeter-plan 1";

static char *read_all(int fd) {
    char *text = allocate(MAX_PLAN_BYTES + 1, 1);
    for (size_t length = 0; length < MAX_PLAN_BYTES;) {
        ssize_t got = read(fd, text + length, MAX_PLAN_BYTES - length);
        if (got < 0)
            bad_usage("cannot read the plan: %s", strerror(errno));
        if (got == 0 && strlen(text) < length) // all that follows would go unread
            bad_usage("this is not a plan: it holds a zero byte");
        if (got == 0)
            return text;
        length += (size_t)got;
    }
    bad_usage("the plan is longer than %d bytes", MAX_PLAN_BYTES);
}

static void add_default_setting(Plan *plan, const char *pair) {
    Series one = {0};
    series_add(&one, pair);
    if (!series_text_or(&plan->settings, one.pairs[0].key, NULL))
        series_add(&plan->settings, pair);
}

static Plan *new_plan(void) {
    Plan *plan = allocate(1, sizeof *plan);
    *plan = (Plan){.settings = *settings(), .series = allocate(MAX_SERIES, sizeof(Series))};
    return plan;
}

Plan *plan_read(int fd) {
    char *text = read_all(fd), *rest = NULL;
    char *line = strtok_r(text, "\r\n", &rest);
    if (!line || strcmp(line, FIRST_LINE) != 0)
        bad_usage("this is not a plan: its first line must be '%s'", FIRST_LINE);
    Plan *first = new_plan(), *plan = first;
    for (size_t plans = 1; (line = strtok_r(NULL, "\r\n", &rest));) {
        if (strcmp(line, FIRST_LINE) == 0 && plans++ == MAX_PLANS)
            bad_usage("the file holds more than %d plans", MAX_PLANS);
        if (strcmp(line, FIRST_LINE) == 0)
            plan = (plan->next = new_plan());
        else if (strncmp(line, "set ", 4) == 0)
            add_default_setting(plan, line + 4);
        else if (strncmp(line, "series ", 7) != 0)
            bad_usage("a plan's lines begin with 'set' or 'series', unlike '%.80s'", line);
        else if (plan->count == MAX_SERIES)
            bad_usage("the plan has more than %d series", MAX_SERIES);
        else
            series_add_all(&plan->series[plan->count++], line + 7);
    }
    free(text);
    return first;
}

void plan_write(const Plan *plan, int fd) {
    CHECK(dprintf(fd, "%s\n", FIRST_LINE));
    for (size_t i = 0; i < plan->settings.count; i++) {
        const char *key = plan->settings.pairs[i].key, *value = plan->settings.pairs[i].value;
        if (strpbrk(key, "\r\n") || strpbrk(value, "\r\n"))
            bad_usage("the setting %s holds a line break", key);
        CHECK(dprintf(fd, "set %s=%s\n", key, value));
    }
    for (const Series *series = plan->series; series < plan->series + plan->count; series++) {
        CHECK(dprintf(fd, "series "));
        for (size_t i = 0; i < series->count; i++)
            CHECK(dprintf(fd, " %s=%s", series->pairs[i].key, series->pairs[i].value));
        CHECK(dprintf(fd, "\n"));
    }
}
