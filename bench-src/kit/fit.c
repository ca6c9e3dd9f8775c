#include "kit/fit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/bench.h"

static uint64_t *facts_of(const Machine *machine) {
    uint64_t *facts = allocate(FACT_COUNT, sizeof *facts), last_level = 0;
    facts[FACT_CPUS] = measuring_cpu_count();
    facts[FACT_LOGICAL_CPUS] = machine->logical_cpus;
    facts[FACT_NODES] = machine->nodes ? machine->nodes : 1;
    facts[FACT_TOTAL_BYTES] = machine->total_bytes;
    facts[FACT_AVAILABLE_BYTES] = machine->available_bytes;
    facts[FACT_LIMIT_BYTES] = machine->limit_bytes;
    facts[FACT_PAGE_BYTES] = machine->page_bytes;
    facts[FACT_HUGE_PAGES] = machine->huge_pages;
    facts[FACT_GUEST] = machine->virtualization && strcmp(machine->virtualization, "none") != 0;
    for (size_t i = 0; i < machine->cache_count; i++) {
        const Cache *cache = &machine->caches[i];
        if (strcmp(cache->kind, "Instruction") == 0)
            continue;
        if (cache->level >= 1 && cache->level <= 3)
            facts[FACT_L1_BYTES + cache->level - 1] = cache->size_bytes;
        if (cache->level > last_level) {
            last_level = cache->level;
            facts[FACT_LAST_CACHE_BYTES] = cache->size_bytes;
            facts[FACT_LAST_CACHE_CPUS] = cache->cpu_count;
        }
    }
    return facts;
}

static int64_t result_of(const Operation *operation, const int64_t *earlier,
                         const uint64_t *facts) {
    if (operation->kind == OP_FACT)
        return (int64_t)facts[operation->left];
    if (operation->kind == OP_CONSTANT)
        return operation->left;
    int64_t left = earlier[operation->left], right = earlier[operation->right];
    switch (operation->kind) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE: // downwards, as in Python
        if (right == 0)
            fail("a fitting rule divides by zero on this machine");
        return left / right - (left % right != 0 && (left < 0) != (right < 0));
    default:
        return left < right;
    }
}

static const char *filled_in(const char *pairs, const int64_t *results) {
    Series series = {0};
    series_add_all(&series, pairs);
    const char *line = "";
    for (size_t i = 0; i < series.count; i++) {
        const char *value = series.pairs[i].value;
        if (*value == '$') {
            int64_t result = results[parse_number("a formula", value + 1)];
            value = result < 0 ? NULL : formatted("%" PRId64, result);
        }
        if (value)
            line = formatted("%s%s%s=%s", line, *line ? " " : "", series.pairs[i].key, value);
    }
    return line;
}

Fitted *fit_to(const Kit *kit, const Machine *machine) {
    size_t operations = 0, candidates = 0;
    while (kit->operations[operations].kind)
        operations++;
    while (kit->candidates[candidates].experiment)
        candidates++;
    uint64_t *facts = facts_of(machine);
    int64_t *results = allocate(operations, sizeof *results);
    for (size_t i = 0; i < operations; i++)
        results[i] = result_of(&kit->operations[i], results, facts);
    Fitted *series = allocate(candidates + 1, sizeof *series), *next = series;
    for (const Candidate *each = kit->candidates; each->experiment; each++)
        if (results[each->condition])
            *next++ = (Fitted){each->experiment, filled_in(each->pairs, results)};
    free(facts);
    free(results);
    return series;
}

void write_plans(int fd, const Step *step, const Fitted *series) {
    static const char NAMING[] = "set experiment=";
    for (const char *line = step->plans, *end; (end = strchr(line, '\n')); line = end + 1) {
        char *text = formatted("%.*s", (int)(end - line), line);
        CHECK(dprintf(fd, "%s\n", text));
        bool is_naming = strncmp(text, NAMING, strlen(NAMING)) == 0;
        for (const Fitted *each = series; is_naming && each->experiment; each++)
            if (strcmp(each->experiment, text + strlen(NAMING)) == 0)
                CHECK(dprintf(fd, "series %s\n", each->pairs));
        free(text);
    }
}
