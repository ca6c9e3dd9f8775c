#include "harness/tool.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/memo.h"
#include "harness/outcome.h"
#include "harness/process.h"
#include "harness/sample.h"

char *tool_find(const char *program) {
    const char *path = getenv("PATH");
    char *folders = formatted("%s", path ? path : "/usr/local/bin:/usr/bin:/bin");
    char *found = NULL, *rest = NULL;
    for (char *folder = strtok_r(folders, ":", &rest); folder && !found;
         folder = strtok_r(NULL, ":", &rest)) {
        char *candidate = formatted("%s/%s", folder, program);
        if (access(candidate, X_OK) == 0)
            found = candidate;
        else
            free(candidate);
    }
    free(folders);
    return found;
}

char *tool_require(const char *program, const char *package) {
    char *path = tool_find(program);
    if (!path)
        skip("%s is not installed. To install it: sudo %s install %s", program,
             access("/usr/bin/dnf", X_OK) == 0 ? "dnf" : "apt-get", package);
    return path;
}

char *tool_require_perf(void) {
    if (access("/usr/bin/dnf", X_OK) == 0)
        return tool_require("perf", "perf");
    bool is_ubuntu = access("/etc/dpkg/origins/ubuntu", F_OK) == 0;
    return tool_require("perf", is_ubuntu ? "linux-tools-$(uname -r)" : "linux-perf");
}

static char *next_output_name(const char *program) {
    const char *last = memo_get("tool_outputs");
    uint64_t number = (last ? parse_number("tool_outputs", last) : 0) + 1;
    memo_set("tool_outputs", formatted("%" PRIu64, number));
    const char *slash = strrchr(program, '/');
    return formatted("%s.round%" PRIu64 ".%" PRIu64 ".%s.txt",
                     series_text(settings(), "experiment"), sample_round(), number,
                     slash ? slash + 1 : program);
}

int tool_run(const char *const *argv) {
    const char *folder = series_text_or(settings(), "out", NULL);
    if (!folder)
        skip("the output of %s needs a folder: give --out DIR", argv[0]);
    char *name = next_output_name(argv[0]), *path = formatted("%s/%s", folder, name);
    int output = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0644);
    if (output < 0)
        fail_errno("cannot write %s", path);

    pid_t child = fork_child();
    if (child == 0) {
        sample_begin(NULL, 0); // from here on, a failure goes into the output file
        int nothing = CHECK(open("/dev/null", O_RDONLY | O_CLOEXEC));
        CHECK(dup2(nothing, STDIN_FILENO));
        CHECK(dup2(output, STDOUT_FILENO));
        CHECK(dup2(output, STDERR_FILENO));
        CHECK(setenv("LC_ALL", "C", 1));
        if (signal(SIGPIPE, SIG_DFL) == SIG_ERR)
            fail_errno("signal");
        execute((char *const *)argv);
    }
    int status = wait_for(child);
    CHECK(close(output));
    sample_text("output", name);
    sample_count("exit_status", (uint64_t)status);
    return status;
}

void measure_by_turns(const Series *series, Measure *ours, const char *tool, Measure *theirs) {
    if (!series_text_or(series, "tool", NULL)) {
        ours(series);
        return;
    }
    SERIES_CHOICE(series, "tool", tool);
    for (uint64_t pairs = series_number_or(series, "pairs", 1); pairs > 0; pairs--) {
        ours(series);
        theirs(series);
        sample_emit();
    }
}
