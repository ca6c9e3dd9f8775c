#include "harness/tool.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "harness/process.h"
#include "harness/sample.h"
#include "harness/shared_state.h"
#include "harness/supervisor.h"

enum { OUTPUT_LIMIT_BYTES = 8 << 20 }; // fio prints 8 KiB for each reader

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

char *tool_require_ping(void) {
    return tool_require("ping", access("/usr/bin/dnf", X_OK) == 0 ? "iputils" : "iputils-ping");
}

char *tool_require_rt_test(const char *program) {
    return tool_require(program, access("/usr/bin/dnf", X_OK) == 0 ? "realtime-tests" : "rt-tests");
}

uint64_t tool_ping_interval_ns(void) {
    return getuid() == 0 ? 0 : 2000000;
}

static const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static char *next_output_name(const char *program) {
    const char *last = shared_get("tool_outputs");
    uint64_t number = (last ? parse_number("tool_outputs", last) : 0) + 1;
    shared_set("tool_outputs", formatted("%" PRIu64, number));
    return formatted("%s.round%" PRIu64 ".%" PRIu64 ".%s.txt",
                     series_text(settings(), "experiment"), sample_round(), number, program);
}

static pid_t start(const char *const *argv, int output, const sigset_t *blocked) {
    pid_t child = fork_child();
    if (child == 0) {
        sample_begin(NULL, 0); // from here on, a failure goes into the output file
        int nothing = CHECK(open("/dev/null", O_RDONLY | O_CLOEXEC));
        CHECK(dup2(nothing, STDIN_FILENO));
        CHECK(dup2(output, STDOUT_FILENO));
        CHECK(dup2(output, STDERR_FILENO));
        CHECK(setenv("LC_ALL", "C", 1));
        CHECK(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
        CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT_BYTES, OUTPUT_LIMIT_BYTES}));
        CHECK(sigprocmask(SIG_UNBLOCK, blocked, NULL));
        if (signal(SIGPIPE, SIG_DFL) == SIG_ERR)
            fail_errno("signal");
        execute((char *const *)argv);
    }
    return child;
}

char *tool_try(uint64_t limit_s, const char *const *argv) {
    const char *folder = series_text_or(settings(), "out", NULL), *program = name_of(argv[0]);
    if (!folder)
        skip("the output of %s needs a folder: give --out DIR", program);
    char *name = next_output_name(program), *path = formatted("%s/%s", folder, name);
    int output = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0644);
    if (output < 0)
        fail_errno("cannot write %s", path);
    sigset_t endings;
    CHECK(sigemptyset(&endings));
    CHECK(sigaddset(&endings, SIGCHLD));
    CHECK(sigprocmask(SIG_BLOCK, &endings, NULL));

    pid_t child = start(argv, output, &endings), ended = 0;
    int status = 0;
    struct rusage usage = {0};
    // The seconds are counted, not read off a clock, which also runs while we are stopped.
    for (uint64_t waited_s = 0; !ended && waited_s < limit_s;) {
        waited_s += sigtimedwait(&endings, NULL, &(struct timespec){.tv_sec = 1}) < 0;
        ended = CHECK(wait4(child, &status, WNOHANG, &usage));
    }
    CHECK(sigprocmask(SIG_UNBLOCK, &endings, NULL));
    if (!ended)
        CHECK(kill(child, SIGKILL));
    off_t printed_bytes = CHECK(lseek(output, 0, SEEK_END));
    CHECK(close(output));
    if (printed_bytes >= OUTPUT_LIMIT_BYTES) {
        CHECK(unlink(path));
        return formatted("%s printed too much, and was stopped", program);
    }
    if (!ended)
        return formatted("%s hung, and was stopped after %" PRIu64 " s", program, limit_s);
    sample_text("output", name);
    sample_count("exit_status", (uint64_t)shell_status(status));
    sample_count("tool_switches", (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw));
    return NULL;
}

void tool_run(const char *const *argv) {
    // The tool's other series do not wait for it again, so ours keep most of the deadline.
    const char *program = name_of(argv[0]), *error = shared_get(program);
    if (!error && (error = tool_try((plan_deadline_s() + 3) / 4, argv)))
        shared_set(program, error);
    if (error)
        skip("%s", error);
}
