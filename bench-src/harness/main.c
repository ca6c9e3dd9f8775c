// Hands the command line to the command that it names.
#include <stdio.h>
#include <string.h>

#include "harness/experiment.h"
#include "harness/outcome.h"

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    if (command_named(name))
        return command_named(name)->run(argc - 1, argv + 1);
    if (command_named("kit")) // only a kit has it
        return command_named("kit")->run(argc, argv);

    bool asked = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    FILE *stream = asked ? stdout : stderr;
    if (!asked && *name)
        CHECK(fprintf(stream, "osmeter-bench: unknown command '%s'\n", name));
    CHECK(fprintf(stream, "Usage:\n"));
    for (const Command *command = commands(); command; command = command->next)
        if (command->usage)
            CHECK(fprintf(stream, "  osmeter-bench %s %s\n", command->name, command->usage));
    return asked ? 0 : EXIT_USAGE;
}
