// Reports what a wrapper command can have changed about this process, then runs another command.
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "platform/procfs.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

static const char *const NAMESPACES[] = {"cgroup", "ipc",  "mnt",  "net",
                                         "pid",    "time", "user", "uts"};
static const char *const STATUS_FIELDS[] = {
    "TracerPid",   "Uid",          "Gid",          "CapEff",
    "CapBnd",      "NoNewPrivs",   "Seccomp",      "Seccomp_filters",
    "THP_enabled", "Cpus_allowed", "Mems_allowed", "Speculation_Store_Bypass",
};
static const struct {
    const char *key, *path;
} FILES[] = {
    {"cgroup", "/proc/self/cgroup"},
    {"security label", "/proc/self/attr/current"},
    {"personality", "/proc/self/personality"},
    {"timer slack", "/proc/self/timerslack_ns"},
};
// Any shell sets these, so they are no sign of a wrapper's work.
static const char *const SHELL_VARIABLES[] = {"_=", "PWD=", "OLDPWD=", "SHLVL="};

static uint32_t hash(const void *bytes, size_t size) { // FNV-1a
    uint32_t sum = 2166136261;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)bytes)[i]) * 16777619;
    return sum;
}

static void add_status_field(char *line, void *record) {
    char *rest = NULL, *key = strtok_r(line, ":", &rest), *value = strtok_r(NULL, "\n", &rest);
    for (size_t i = 0; value && i < LENGTH(STATUS_FIELDS); i++)
        if (strcmp(key, STATUS_FIELDS[i]) == 0)
            record_text(record, key, value + strspn(value, "\t "));
}

static void add_file(Record *record, const char *key, const char *path) {
    char text[1024] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (read(fd, text, sizeof text - 1) > 0)
        record_text(record, key, text);
    CHECK(close(fd));
}

// As a sum, because it may hold secrets and a shell may reorder it.
static uint32_t environment_hash(void) {
    uint32_t sum = 0;
    for (char **variable = environ; *variable; variable++) {
        bool counts = true;
        for (size_t i = 0; i < LENGTH(SHELL_VARIABLES); i++)
            counts &= strncmp(*variable, SHELL_VARIABLES[i], strlen(SHELL_VARIABLES[i])) != 0;
        sum += counts ? hash(*variable, strlen(*variable)) : 0;
    }
    return sum;
}

// A call that the wrapper forbids leaves zero or -1, which is a difference like any other.
static void add_answers_of_calls(Record *record) {
    struct utsname system = {0};
    struct stat root = {0};
    struct rlimit limits[RLIM_NLIMITS] = {0};
    int memory_policy = 0;
    uname(&system);
    stat("/", &root);
    for (int i = 0; i < RLIM_NLIMITS; i++)
        getrlimit(i, &limits[i]);
    syscall(SYS_get_mempolicy, &memory_policy, NULL, 0L, NULL, 0L);
    record_text(record, "kernel", system.release);
    record_text(record, "root", formatted("%" PRIu64 ":%" PRIu64, root.st_dev, root.st_ino));
    record_count(record, "limits", hash(limits, sizeof limits));
    record_real(record, "memory policy", memory_policy);
    record_real(record, "nice", getpriority(PRIO_PROCESS, 0));
    record_real(record, "scheduler", (double)syscall(SYS_sched_getscheduler, 0L));
    record_real(record, "disk priority", (double)syscall(SYS_ioprio_get, 1L, 0L));
}

static int run_with_context(int argc, char **argv) {
    Record record;
    record_begin(&record, "context");
    for (size_t i = 0; i < LENGTH(NAMESPACES); i++) {
        struct stat namespace;
        if (stat(formatted("/proc/self/ns/%s", NAMESPACES[i]), &namespace) == 0)
            record_count(&record, formatted("%s namespace", NAMESPACES[i]), namespace.st_ino);
    }
    each_line("/proc/self/status", add_status_field, &record);
    for (size_t i = 0; i < LENGTH(FILES); i++)
        add_file(&record, FILES[i].key, FILES[i].path);
    add_answers_of_calls(&record);
    record_count(&record, "environment", environment_hash());
    record_write(&record);
    for (const Command *command = commands(); command && argc > 1; command = command->next)
        if (strcmp(command->name, argv[1]) == 0)
            return command->run(argc - 1, argv + 1);
    return argc > 1 ? EXIT_USAGE : 0;
}

COMMAND(context, .run = run_with_context)
