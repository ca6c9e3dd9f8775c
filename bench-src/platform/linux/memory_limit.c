#include "platform/memory_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/procfs.h"

enum { POLL_US = 10000, POLLS = 1000 };

// This process's place in the hierarchy that has the memory controller.
typedef struct {
    int version;
    const char *root;
    char folder[PATH_MAX];
} Cgroup;

static Cgroup own_cgroup(void) {
    Cgroup group = {.version = 2, .root = "/sys/fs/cgroup"};
    char listed[PATH_MAX] = "";
    FILE *table = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; table && group.version == 2 && fgets(line, sizeof line, table);) {
        if (sscanf(line, "%*d:memory:%[^\n]", listed) == 1)
            group = (Cgroup){.version = 1, .root = "/sys/fs/cgroup/memory"};
        else
            sscanf(line, "0::%[^\n]", listed);
    }
    if (table)
        CHECK(fclose(table));
    // A container may be told its path on the host, and have only the end of it mounted.
    for (const char *path = strcmp(listed, "/") ? listed : "";; path = strchrnul(path + 1, '/')) {
        CHECK(snprintf(group.folder, sizeof group.folder, "%s%s", group.root, path));
        if (!*path || access(group.folder, F_OK) == 0)
            return group;
    }
}

// False at the root.
static bool move_to_parent(Cgroup *group) {
    if (strcmp(group->folder, group->root) == 0)
        return false;
    *strrchr(group->folder, '/') = '\0';
    return true;
}

static uint64_t meminfo_bytes(const char *label) {
    uint64_t size_kib;
    if (!read_labelled_number("/proc/meminfo", label, &size_kib))
        skip("/proc/meminfo has no line %s", label);
    return size_kib * 1024;
}

uint64_t machine_memory_bytes(void) {
    return meminfo_bytes("MemTotal:");
}

static uint64_t smaller(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

// The fallback stands for a file of the other version, and for the word "max".
static uint64_t cgroup_bytes(const Cgroup *group, const char *name, const char *label,
                             uint64_t fallback) {
    char path[PATH_MAX];
    uint64_t bytes;
    CHECK(snprintf(path, sizeof path, "%s/%s", group->folder, name));
    return read_labelled_number(path, label, &bytes) ? bytes : fallback;
}

static uint64_t limit_of(const Cgroup *group) {
    if (group->version == 1) // this one counts the ancestors that a container cannot see
        return cgroup_bytes(group, "memory.stat", "hierarchical_memory_limit ", UINT64_MAX);
    return smaller(cgroup_bytes(group, "memory.max", "", UINT64_MAX),
                   cgroup_bytes(group, "memory.high", "", UINT64_MAX));
}

// All that it is charged for but its file cache.
static uint64_t in_use_by(const Cgroup *group) {
    bool v1 = group->version == 1;
    uint64_t used = cgroup_bytes(group, v1 ? "memory.usage_in_bytes" : "memory.current", "", 0);
    uint64_t cache =
        cgroup_bytes(group, "memory.stat", v1 ? "total_active_file " : "active_file ", 0) +
        cgroup_bytes(group, "memory.stat", v1 ? "total_inactive_file " : "inactive_file ", 0);
    return used - smaller(used, cache);
}

uint64_t usable_memory_bytes(void) {
    uint64_t least_bytes = machine_memory_bytes();
    Cgroup group = own_cgroup();
    do
        least_bytes = smaller(least_bytes, limit_of(&group));
    while (move_to_parent(&group));
    return least_bytes;
}

uint64_t available_memory_bytes(void) {
    uint64_t least_bytes = meminfo_bytes("MemAvailable:"), total_bytes = machine_memory_bytes();
    Cgroup group = own_cgroup();
    do {
        uint64_t limit = limit_of(&group);
        if (limit < total_bytes)
            least_bytes = smaller(least_bytes, limit - smaller(limit, in_use_by(&group)));
    } while (move_to_parent(&group));
    return least_bytes;
}

static bool write_number(const char *folder, const char *name, uint64_t number) {
    int fd = open(formatted("%s/%s", folder, name), O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool written = dprintf(fd, "%" PRIu64 "\n", number) > 0;
    CHECK(close(fd));
    return written;
}

// Under v2 a cgroup that holds processes cannot limit its children, so its ancestors are tried
// too. NULL if none will do.
static char *make_cgroup(uint64_t limit_bytes) {
    Cgroup parent = own_cgroup();
    do {
        char *folder =
            formatted("%s/osmeter-%d-%" PRIu64, parent.folder, (int)getpid(), monotonic_ns());
        if (mkdir(folder, 0755) < 0)
            continue;
        const char *limit_file = parent.version == 1 ? "memory.limit_in_bytes" : "memory.max";
        if (write_number(folder, limit_file, limit_bytes))
            return folder;
        CHECK(rmdir(folder));
    } while (move_to_parent(&parent));
    return NULL;
}

// A process that removes the cgroup once everyone has closed the pipe, as dying does. It is in a
// process group of its own, so killing the round or the whole binary spares it.
static pid_t start_remover(const char *folder, int *pipe_fd) {
    int ends[2];
    CHECK(pipe2(ends, O_CLOEXEC));
    pid_t remover = CHECK(fork());
    if (remover == 0) {
        const int unwanted[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, ends[1]};
        for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++)
            CHECK(close(unwanted[i]));
        CHECK(sigaction(SIGTERM, &(struct sigaction){.sa_handler = SIG_IGN}, NULL));
        CHECK(read(ends[0], &(char){0}, 1));
        for (int poll = 0; poll < POLLS && rmdir(folder) < 0 && errno == EBUSY; poll++)
            CHECK(usleep(POLL_US));
        _exit(access(folder, F_OK) == 0);
    }
    CHECK(setpgid(remover, remover));
    CHECK(close(ends[0]));
    *pipe_fd = ends[1];
    return remover;
}

// What `systemd-run --user --scope` asks for, but for a process that is running already.
// systemd removes the scope when that process ends.
static bool enter_user_scope(uint64_t limit_bytes) {
    char *busctl = tool_find("busctl"), *pid = formatted("%d", (int)getpid());
    if (!busctl)
        return false;
    pid_t child = fork_child();
    if (child == 0) {
        sample_begin(NULL, 0);
        int nowhere = CHECK(open("/dev/null", O_WRONLY | O_CLOEXEC));
        CHECK(dup2(nowhere, STDOUT_FILENO));
        CHECK(dup2(nowhere, STDERR_FILENO));
        execute((char *[]){busctl,
                           "--user",
                           "call",
                           "org.freedesktop.systemd1",
                           "/org/freedesktop/systemd1",
                           "org.freedesktop.systemd1.Manager",
                           "StartTransientUnit",
                           "ssa(sv)a(sa(sv))",
                           formatted("osmeter-%s.scope", pid),
                           "fail",
                           "2",
                           "PIDs",
                           "au",
                           "1",
                           pid,
                           "MemoryMax",
                           "t",
                           formatted("%" PRIu64, limit_bytes),
                           "0",
                           NULL});
    }
    if (wait_for(child) != 0)
        return false;
    // The request is only queued; and without the memory controller it succeeds to no effect.
    for (int poll = 0; poll < POLLS && usable_memory_bytes() > limit_bytes; poll++)
        CHECK(usleep(POLL_US));
    return usable_memory_bytes() <= limit_bytes;
}

void run_under_memory_limit(uint64_t limit_bytes, const char *advice, void (*work)(void *state),
                            void *state) {
    char *folder = make_cgroup(limit_bytes);
    int pipe_fd = -1;
    pid_t remover = folder ? start_remover(folder, &pipe_fd) : 0;
    pid_t worker = fork_child();
    if (worker == 0) {
        if (!(folder && write_number(folder, "cgroup.procs", 0)) && !enter_user_scope(limit_bytes))
            skip("a memory limit cannot be set here. %s. %s",
                 geteuid() ? "Run as root (sudo make run)"
                           : "It takes a writable /sys/fs/cgroup with the memory controller",
                 advice);
        work(state);
        _exit(0);
    }
    int status = wait_for(worker);
    if (folder) {
        CHECK(close(pipe_fd));
        if (wait_for(remover) != 0)
            fail("cannot remove the cgroup %s", folder);
    }
    if (status >= EXIT_USAGE && status <= EXIT_SKIPPED) // it has given its own reason
        _exit(status);
    if (status != 0)
        fail("the reader under the memory limit ended with status %d", status);
}
