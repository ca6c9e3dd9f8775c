// What hyperfine times from outside, for the experiment `task`. It shares no timed code with that.
#include <spawn.h>
#include <unistd.h>

#include "harness/bench.h"

static int start_program_repeatedly(int argc, char **argv) {
    if (argc != 2)
        bad_usage("%s takes a count", argv[0]);
    char **program = SELF_COMMAND("started");
    for (uint64_t left = parse_number("count", argv[1]); left > 0; left--) {
        pid_t child;
        CHECK_ERROR_NUMBER(posix_spawnp(&child, program[0], NULL, NULL, program, environ));
        wait_for_success(child);
    }
    return 0;
}

COMMAND(start_repeatedly, .run = start_program_repeatedly)
