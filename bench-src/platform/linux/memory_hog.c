#include "platform/memory_hog.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/memory_limit.h"
#include "platform/page_cache.h"
#include "platform/posix/posix.h"
#include "platform/procfs.h"

enum { MOST_THREADS = 16, STEPS_PER_WINDOW = 256, SMALLEST_STEP_BYTES = 2 << 20 };
enum { WATCH_EVERY_US = 20000, MOST_NODES = 1024 };

static struct {
    char *start;
    uint64_t size_bytes, window_bytes, step_bytes, deadline_ns;
    _Atomic uint64_t claimed_bytes, filled_bytes;
    atomic_bool late;
} hog;

// The holder's one line of output is the bytes that it holds, or else the reason why it cannot.
__attribute__((noreturn)) static void give_up(const char *reason) {
    CHECK(dprintf(STDOUT_FILENO, "%s", reason));
    _exit(EXIT_SKIPPED);
}

// Otherwise one node would be all the hog's, and the kernel would swap its other users out.
static void spread_over_nodes(void) {
    enum { INTERLEAVE_POLICY = 3, ALLOWED_NODES = 4 }; // MPOL_INTERLEAVE, MPOL_F_MEMS_ALLOWED
    uint64_t allowed[MOST_NODES / 64] = {0}, total_kib;
    // A kernel without NUMA lacks the call, and a container may forbid it.
    if (syscall(SYS_get_mempolicy, NULL, allowed, (long)MOST_NODES, NULL, (long)ALLOWED_NODES) < 0)
        return;
    for (int node = 0; node < MOST_NODES; node++)
        if (!(allowed[node / 64] >> node % 64 & 1) &&
            read_labelled_number(formatted("/sys/devices/system/node/node%d/meminfo", node),
                                 formatted("Node %d MemTotal:", node), &total_kib) &&
            total_kib)
            give_up(formatted("a cpuset keeps the run out of memory node %d", node));
    CHECK(syscall(SYS_set_mempolicy, INTERLEAVE_POLICY, allowed, (long)MOST_NODES));
}

static void offer_to_oom_killer(void) {
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd < 0 || dprintf(fd, "1000") < 0)
        give_up(formatted("it cannot be made the OOM killer's first choice: %s", strerror(errno)));
    CHECK(close(fd));
}

static void reserve(void) {
    hog.start =
        mmap(NULL, hog.size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (hog.start == MAP_FAILED)
        give_up(formatted("the kernel refuses %" PRIu64 " MiB. See vm.overcommit_memory and "
                          "ulimit -v",
                          hog.size_bytes >> 20));
    // Both may be refused. Huge pages only fill sooner, and watch() sees an unlocked page leave.
    madvise(hog.start, hog.size_bytes, MADV_HUGEPAGE);
    syscall(SYS_mlock2, hog.start, hog.size_bytes, MLOCK_ONFAULT);
}

// Asks before each step, so that memory which others take meanwhile is not taken twice.
static void *fill(void *cpu) {
    pin_to((int)(intptr_t)cpu);
    uint64_t page = page_bytes();
    while (available_memory_bytes() > hog.window_bytes) {
        uint64_t from = atomic_fetch_add(&hog.claimed_bytes, hog.step_bytes);
        if (from + hog.step_bytes > hog.size_bytes)
            break;
        if (monotonic_ns() > hog.deadline_ns) {
            hog.late = true;
            break;
        }
        // A page of zeros is one that the kernel or a hypervisor may take back.
        for (uint64_t at = from; at < from + hog.step_bytes; at += page)
            *(volatile uint64_t *)(void *)(hog.start + at) = ~at;
        hog.filled_bytes += hog.step_bytes;
    }
    return NULL;
}

static void fill_from_all_cpus(void) {
    pthread_t threads[MOST_THREADS];
    size_t count = measuring_cpu_count() < MOST_THREADS ? measuring_cpu_count() : MOST_THREADS;
    for (size_t i = 0; i < count; i++)
        CHECK_ERROR_NUMBER(
            pthread_create(&threads[i], NULL, fill, (void *)(intptr_t)measuring_cpu(i)));
    for (size_t i = 0; i < count; i++)
        CHECK_ERROR_NUMBER(pthread_join(threads[i], NULL));
}

// Returns as soon as others need the memory, well before the OOM killer would act, or as soon as
// the memory hog is being swapped out. The test file's pages count as available.
static void watch(void) {
    uint64_t swapped_kib = 0;
    while (available_memory_bytes() > hog.window_bytes / 2 &&
           swapped_kib << 10 < hog.window_bytes / 2) {
        CHECK(usleep(WATCH_EVERY_US));
        read_labelled_number("/proc/self/status", "VmSwap:", &swapped_kib);
    }
}

static int run_holder(int argc, char **argv) {
    if (argc != 4)
        bad_usage("hog is internal. Use: osmeter-bench run file_cache scope=whole");
    hog.window_bytes = parse_number("window", argv[1]);
    uint64_t limit_s = parse_number("fill_s", argv[2]);
    series_add(settings(), formatted("cpus=%s", argv[3]));
    hog.deadline_ns = monotonic_ns() + limit_s * 1000000000;
    hog.step_bytes =
        (hog.window_bytes / STEPS_PER_WINDOW / SMALLEST_STEP_BYTES + 1) * SMALLEST_STEP_BYTES;
    uint64_t available_bytes = available_memory_bytes();
    if (available_bytes <= hog.window_bytes)
        give_up(formatted("other programs leave only %" PRIu64 " MiB", available_bytes >> 20));
    hog.size_bytes = available_bytes - hog.window_bytes;

    CHECK_ERROR_NUMBER(
        pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){0}));
    offer_to_oom_killer();
    spread_over_nodes();
    reserve();
    fill_from_all_cpus();
    if (hog.late)
        give_up(formatted("filling it takes more than the %" PRIu64 " s allowed", limit_s));
    CHECK(dprintf(STDOUT_FILENO, "%" PRIu64, (uint64_t)hog.filled_bytes));
    CHECK(close(STDOUT_FILENO));
    allow_all_measuring_cpus();
    watch();
    return 0;
}

COMMAND(hog, .run = run_holder)

// As a child of the supervisor, outside the round's process group: it ends with the supervisor,
// however that ends, and not with the round.
static pid_t start_holder(char *const *argv, int output_fd) {
    pid_t supervisor = getppid();
    pid_t holder = (pid_t)syscall(SYS_clone, (long)(CLONE_PARENT | SIGCHLD), 0L, 0L, 0L, 0L);
    if (holder < 0)
        skip("a process for the memory hog cannot be started: %s", strerror(errno));
    if (holder == 0) {
        die_with_parent(supervisor);
        CHECK(setpgid(0, 0));
        CHECK(dup2(output_fd, STDOUT_FILENO));
        execute(argv);
    }
    return holder;
}

uint64_t hog_hold(uint64_t window_bytes, uint64_t limit_s) {
    if (!shared_get("hog_bytes")) {
        int ends[2];
        CHECK(pipe2(ends, O_CLOEXEC));
        char **argv = SELF_COMMAND("hog", formatted("%" PRIu64, window_bytes),
                                   formatted("%" PRIu64, limit_s), series_text(settings(), "cpus"));
        shared_set("hog_pid", formatted("%d", (int)start_holder(argv, ends[1])));
        CHECK(close(ends[1]));
        char answer[256] = "";
        CHECK(read(ends[0], answer, sizeof answer - 1));
        CHECK(close(ends[0]));
        if (!strspn(answer, "0123456789"))
            skip("the memory hog, a process that holds most of the RAM, failed: %s",
                 *answer ? answer : "it was killed, perhaps because others needed the memory");
        shared_set("hog_bytes", answer);
    }
    return parse_number("hog", shared_get("hog_bytes"));
}

uint64_t hog_resident_bytes(void) {
    uint64_t resident_kib;
    char *status = formatted("/proc/%s/status", shared_get("hog_pid"));
    if (!read_labelled_number(status, "RssAnon:", &resident_kib)) // which a zombie lacks
        skip("the memory hog freed the RAM that it held, because other programs needed it%s",
             geteuid() ? " or it was being swapped out, which root can prevent" : "");
    return resident_kib << 10;
}

void hog_release(void) {
    if (!shared_get("hog_pid"))
        return;
    kill_child((pid_t)parse_number("hog", shared_get("hog_pid")));
}
