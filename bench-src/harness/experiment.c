#include "harness/experiment.h"

#include <stdio.h>
#include <string.h>

#include "harness/outcome.h"

static Experiment *first_experiment;
static Command *first_command;

#define INSERT_BY_NAME(first, entry)                                                               \
    do {                                                                                           \
        __typeof__(entry) *place = &(first);                                                       \
        while (*place && strcmp((*place)->name, (entry)->name) < 0)                                \
            place = &(*place)->next;                                                               \
        (entry)->next = *place;                                                                    \
        *place = (entry);                                                                          \
    } while (0)

void experiment_register(Experiment *experiment) {
    INSERT_BY_NAME(first_experiment, experiment);
}

void command_register(Command *command) {
    INSERT_BY_NAME(first_command, command);
}

const Experiment *experiments(void) {
    return first_experiment;
}

const Command *commands(void) {
    return first_command;
}

const Experiment *experiment_named(const char *name) {
    char valid[1024] = "";
    for (const Experiment *each = first_experiment; each; each = each->next) {
        if (strcmp(each->name, name) == 0)
            return each;
        list_append(valid, sizeof valid, each->name);
    }
    bad_usage("unknown experiment '%s'. Valid choices: %s", name, valid);
}

const Command *command_named(const char *name) {
    const Command *command = first_command;
    while (command && strcmp(command->name, name) != 0)
        command = command->next;
    return command;
}
