#include "harness/hyperfine.h"

#include <stdio.h>
#include <string.h>

#include "harness/bench.h"

// hyperfine splits its command as a shell would, so each word is quoted.
static char *quoted_command(char *const *argv) {
    size_t length = 1;
    for (char *const *word = argv; *word; word++)
        length += 4 * strlen(*word) + 3;
    char *command = allocate(length, 1), *end = command;
    for (; *argv; argv++) {
        *end++ = '\'';
        for (const char *c = *argv; *c; c++)
            end += *c == '\'' ? sprintf(end, "'\\''") : sprintf(end, "%c", *c);
        end += sprintf(end, "' ");
    }
    return command;
}

// With glibc 2.36 the launcher makes 140 system calls. It drops out of the difference, and so do
// the first, cold starts, which we do not time either.
void hyperfine_time_starts(const Series *series, const char *command) {
    char *few = formatted("%d", WARM_UP_STARTS);
    char *more = formatted("%d", WARM_UP_STARTS + STARTS_IN_A_COMMAND);
    sample_count("starts", STARTS_IN_A_COMMAND);
    TOOL_RUN(tool_require("hyperfine", "hyperfine"), "-N", "--style", "none", "--warmup", "2",
             "--runs", series_text_or(series, "runs", "20"), "--export-json", "/dev/stdout",
             "--command-name", formatted("osmeter-bench %s %s", command, few), "--command-name",
             formatted("osmeter-bench %s %s", command, more),
             quoted_command(SELF_COMMAND(command, few)),
             quoted_command(SELF_COMMAND(command, more)));
}
