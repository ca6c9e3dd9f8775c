#include "platform/memory_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/procfs.h"

enum { POLL_US = 10000, POLLS = 1000 };

// This process's place in the hierarchy that has the memory controller.
typedef struct {
    const char *root, *limit_file;
    char *folder;
} Cgroup;

static Cgroup own_cgroup(void) {
    Cgroup group = {.root = "/sys/fs/cgroup", .limit_file = "memory.max"};
    const char *path = "";
    FILE *table = fopen("/proc/self/cgroup", "re");
    for (char line[4096]; table && fgets(line, sizeof line, table);) {
        line[strcspn(line, "\n")] = '\0';
        const char *v1 = strstr(line, ":memory:");
        if (v1) {
            group = (Cgroup){"/sys/fs/cgroup/memory", "memory.limit_in_bytes", NULL};
            path = formatted("%s", v1 + strlen(":memory:"));
            break;
        }
        if (strncmp(line, "0::", 3) == 0)
            path = formatted("%s", line + 3);
    }
    if (table)
        CHECK(fclose(table));
    // A container may be told its path on the host, and have only the end of it mounted.
    while (*path && access(formatted("%s%s", group.root, path), F_OK) < 0)
        path = strchrnul(path + 1, '/');
    group.folder = formatted("%s%s", group.root, strcmp(path, "/") == 0 ? "" : path);
    return group;
}

// False at the root.
static bool move_to_parent(Cgroup *group) {
    if (strcmp(group->folder, group->root) == 0)
        return false;
    *strrchr(group->folder, '/') = '\0';
    return true;
}

uint64_t machine_memory_bytes(void) {
    uint64_t total_kib;
    if (!read_labelled_number("/proc/meminfo", "MemTotal:", &total_kib))
        skip("/proc/meminfo does not say how much memory there is");
    return total_kib * 1024;
}

uint64_t usable_memory_bytes(void) {
    uint64_t least_bytes = machine_memory_bytes(), bytes;
    Cgroup group = own_cgroup();
    const char *const limits[][2] = {
        {"memory.max", ""}, {"memory.high", ""}, {"memory.stat", "hierarchical_memory_limit"}};
    do {
        for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
            char *path = formatted("%s/%s", group.folder, limits[i][0]);
            if (read_labelled_number(path, limits[i][1], &bytes) && bytes < least_bytes)
                least_bytes = bytes;
            free(path);
        }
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
        if (write_number(folder, parent.limit_file, limit_bytes))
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

void run_under_memory_limit(uint64_t limit_bytes, void (*work)(void *state), void *state) {
    char *folder = make_cgroup(limit_bytes);
    int pipe_fd = -1;
    pid_t remover = folder ? start_remover(folder, &pipe_fd) : 0;
    pid_t worker = fork_child();
    if (worker == 0) {
        if (!(folder && write_number(folder, "cgroup.procs", 0)) && !enter_user_scope(limit_bytes))
            skip("a memory limit cannot be set here. %s, or find the whole cache, which needs no "
                 "limit: osmeter run --profile full --only file_cache",
                 geteuid() ? "Run as root (sudo make run)" : "Mount /sys/fs/cgroup writable");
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
