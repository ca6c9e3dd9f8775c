// The commands that list and run experiments.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/schedule.h"
#include "platform/counter.h"

// Moves the options into settings(). Returns how many other arguments are left in argv.
static int take_options(int argc, char **argv) {
    int left = 0;
    for (int i = 1; i < argc; i++) {
        const char *option = argv[i];
        if (strncmp(option, "--", 2) != 0) {
            argv[left++] = argv[i];
            continue;
        }
        bool is_set = strcmp(option, "--set") == 0;
        if (!is_set && strcmp(option, "--out") != 0 && strcmp(option, "--rounds") != 0)
            bad_usage("unknown option '%s'. Valid choices: --out, --rounds, --set", option);
        if (++i == argc)
            bad_usage("%s needs a value", option);
        series_add(settings(), is_set ? argv[i] : formatted("%s=%s", option + 2, argv[i]));
    }
    return left;
}

// The keys that an experiment's example and options name, and those of the harness.
static void check_keys(const Experiment *experiment, const Series *series) {
    char *known =
        formatted("%s %s ms= limit_s= per_pass= often= visits= changed=", experiment->example,
                  experiment->options ? experiment->options : "");
    Series valid = {0};
    series_add_all(&valid, known);
    for (size_t i = 0; i < series->count; i++) {
        char choices[512] = "";
        size_t at = 0;
        while (at < valid.count && strcmp(valid.pairs[at].key, series->pairs[i].key) != 0)
            list_append(choices, sizeof choices, valid.pairs[at++].key);
        if (at == valid.count)
            bad_usage("unknown parameter '%s' of %s. Valid choices: %s", series->pairs[i].key,
                      experiment->name, choices);
    }
}

static int run_by_hand(int argc, char **argv) {
    int count = take_options(argc, argv);
    const Experiment *experiment = experiment_named(count ? argv[0] : "");
    Series series = {0};
    series_add_all(&series, experiment->example);
    for (int i = 1; i < count; i++) {
        if (strpbrk(argv[i], " \r\n"))
            bad_usage("'%s' must be one key=value, with no spaces", argv[i]);
        series_add(&series, argv[i]);
    }
    check_keys(experiment, &series);
    series_add(settings(), formatted("experiment=%s", experiment->name));
    return run_plans(&(Plan){.settings = *settings(), .count = 1, .series = &series});
}

static int run_plan(int argc, char **argv) {
    if (take_options(argc, argv) != 1)
        bad_usage("name one plan file, or - for standard input");
    int fd = strcmp(argv[0], "-") == 0 ? STDIN_FILENO : open(argv[0], O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        bad_usage("cannot open %s: %s", argv[0], strerror(errno));
    Plan *first = plan_read(fd);
    for (const Plan *plan = first; plan; plan = plan->next) {
        const Experiment *experiment = experiment_named(series_text(&plan->settings, "experiment"));
        for (size_t i = 0; i < plan->count; i++)
            check_keys(experiment, &plan->series[i]);
    }
    return run_plans(first);
}

static int list(int argc, char **argv) {
    if (argc > 1)
        bad_usage("%s takes no arguments", argv[0]);
    for (const Experiment *each = experiments(); each; each = each->next)
        CHECK(printf("%-17s %s [%s]\n", each->name, each->summary, each->example));
    return 0;
}

static int version(int argc, char **argv) {
    if (argc > 1)
        bad_usage("%s takes no arguments", argv[0]);
    CHECK(printf("osmeter-bench for %s, compiled by %s\n", ARCHITECTURE, __VERSION__));
    return 0;
}

COMMAND(run, .usage = "EXPERIMENT [key=value ...] [--rounds N] [--out DIR] [--set NAME=VALUE ...]",
        .run = run_by_hand)
COMMAND(plan, .usage = "FILE|- [--out DIR] [--set NAME=VALUE ...]", .run = run_plan)
COMMAND(list, .usage = "", .run = list)
COMMAND(version, .usage = "", .run = version)
