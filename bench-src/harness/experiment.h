// Experiments and subcommands register themselves, so no list has to learn a new name.
#pragma once

#include "harness/series.h"

typedef struct Experiment {
    const char *name;
    const char *summary;
    const char *example; // the series that `osmeter-bench run NAME` measures by default
    const char *options; // its other keys, as "key= key="; any key beyond both is refused
    // Measures one series once. It runs in a fresh, pinned process that it shares with the other
    // series of its round, in shuffled order; static variables last for that round.
    void (*measure)(const Series *series);
    // Optional. Runs in the supervisor after the last round, however the rounds ended.
    void (*clean_up)(void);
    const char *stall_cause; // optional: added to the reason when a series runs out of time
    struct Experiment *next;
} Experiment;

typedef struct Command {
    const char *name;
    const char *usage;                 // NULL for a command that only the binary itself starts
    int (*run)(int argc, char **argv); // argv[0] is the command's name
    struct Command *next;
} Command;

void experiment_register(Experiment *experiment);
void command_register(Command *command);

// Both lists are sorted by name.
const Experiment *experiments(void);
const Command *commands(void);

// Ends the program with the valid choices if there is no such experiment.
const Experiment *experiment_named(const char *name);
const Command *command_named(const char *name); // or NULL

#define EXPERIMENT(id, ...)                                                                        \
    __attribute__((constructor)) static void register_experiment_##id(void) {                      \
        static Experiment entry = {.name = #id, __VA_ARGS__};                                      \
        experiment_register(&entry);                                                               \
    }

#define COMMAND(id, ...)                                                                           \
    __attribute__((constructor)) static void register_command_##id(void) {                         \
        static Command entry = {.name = #id, __VA_ARGS__};                                         \
        command_register(&entry);                                                                  \
    }
