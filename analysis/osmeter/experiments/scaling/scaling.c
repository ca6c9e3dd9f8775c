// The same operation in a loop on several CPUs at once. The tasks share nothing of their own, so
// whatever they lose to each other is lost in the kernel.
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/linux/descriptors.h"
#include "platform/linux/residency.h"
#include "platform/linux/work_folder.h"
#include "platform/page_cache.h"
#include "platform/pages.h"

enum Operation { SYSCALL, PAGE_FAULT, OPEN_CLOSE, MAP };
enum { MAP_BYTES = 1 << 20, REGION_BYTES = 4 << 20, WARM_UP_NS = 1000000 };
// Between two readings of the clock. Few, since under contention each can take long.
static const uint64_t IN_A_STEP[] = {[SYSCALL] = 64, [PAGE_FAULT] = 4, [OPEN_CLOSE] = 4, [MAP] = 4};

typedef struct {
    _Alignas(128) struct Team *team; // a task writes to no cache line of another's
    pthread_t thread;
    int cpu, last_cpu;
    char *file_name;
    Pages region;
    size_t page_bytes, touched_bytes;
    uint64_t made, counted, faults, elapsed_ns, waited_ns;
    bool knows_wait;
} Task;

typedef struct Team {
    enum Operation operation;
    uint64_t size, budget_ns;
    pthread_barrier_t prepared;
    _Atomic uint64_t begun, from_ns; // the last task to begin sets the time of the window
    Task tasks[];
} Team;

static void operate(Task *task, enum Operation operation) {
    if (operation == SYSCALL) {
        KEEP(getppid());
    } else if (operation == OPEN_CLOSE) {
        int fd = CHECK(open(task->file_name, O_RDONLY));
        CHECK(close(fd));
    } else if (operation == MAP) {
        void *start =
            mmap(NULL, MAP_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED || munmap(start, MAP_BYTES) < 0)
            fail_errno("mapping and unmapping memory");
    } else {
        *(volatile char *)(task->region.start + task->touched_bytes) = 1;
        task->touched_bytes = (task->touched_bytes + task->page_bytes) % REGION_BYTES;
        if (task->touched_bytes == 0)
            drop_pages(task->region.start, REGION_BYTES);
    }
}

// Every task is at work from before the window opens until after it closes.
static void work(Task *task, Team *team) {
    const enum Operation operation = team->operation;
    if (++team->begun == team->size)
        team->from_ns = monotonic_ns() + WARM_UP_NS;
    for (;;) {
        for (uint64_t i = 0; i < IN_A_STEP[operation]; i++)
            operate(task, operation);
        task->made += IN_A_STEP[operation];
        uint64_t from_ns = team->from_ns, now_ns = monotonic_ns();
        if (from_ns && now_ns >= from_ns + team->budget_ns)
            return;
        task->counted += from_ns && now_ns >= from_ns ? IN_A_STEP[operation] : 0;
    }
}

static void *run_task(void *state) {
    Task *task = state;
    pin_to(task->cpu);
    if (task->team->operation == PAGE_FAULT) { // so that a hypervisor has given us the pages
        task->region = map_pages(REGION_BYTES, false);
        touch_every(task->page_bytes, task->region.start, REGION_BYTES, 1);
        drop_pages(task->region.start, REGION_BYTES);
    }
    pthread_barrier_wait(&task->team->prepared);
    uint64_t began_ns = monotonic_ns(), waited_ns = waited_for_cpu_ns();
    Usage before = usage_of_thread();
    work(task, task->team);
    task->faults = usage_between(before, usage_of_thread()).minor_faults;
    task->knows_wait = waited_ns > 0; // every new task has waited a little
    task->waited_ns = waited_for_cpu_ns() - waited_ns;
    task->elapsed_ns = monotonic_ns() - began_ns;
    task->last_cpu = current_cpu();
    unmap_pages(&task->region);
    return NULL;
}

static void run_threads(Team *team) {
    for (Task *task = team->tasks; task < team->tasks + team->size; task++)
        CHECK_ERROR_NUMBER(pthread_create(&task->thread, NULL, run_task, task));
    for (Task *task = team->tasks; task < team->tasks + team->size; task++)
        CHECK_ERROR_NUMBER(pthread_join(task->thread, NULL));
}

static void run_processes(Team *team) {
    for (Task *task = team->tasks; task < team->tasks + team->size; task++) {
        if (fork_child() == 0) {
            run_task(task);
            _exit(0);
        }
    }
    for (uint64_t i = 0; i < team->size; i++)
        wait_for_success(-1); // whichever ends: the others would wait for ever for one that failed
}

static void sample_team(const Team *team) {
    Task all = {0};
    uint64_t placed = 0;
    for (const Task *task = team->tasks; task < team->tasks + team->size; task++) {
        all.made += task->made;
        all.counted += task->counted;
        all.faults += task->faults;
        all.elapsed_ns += task->elapsed_ns;
        all.waited_ns += task->waited_ns;
        all.knows_wait |= task->knows_wait;
        const Task *first = team->tasks;
        while (first->last_cpu != task->last_cpu)
            first++;
        placed += first == task && task->last_cpu == task->cpu;
    }
    sample_real("per_second", (double)all.counted * 1e9 / (double)team->budget_ns);
    sample_count("total_count", all.made);
    sample_count("minor_faults", all.faults);
    sample_count("tasks", team->size);
    sample_count("placed_tasks", placed);
    sample_count("elapsed_ns", all.elapsed_ns);
    if (all.knows_wait)
        sample_real("overlap_ns", (double)all.elapsed_ns - (double)all.waited_ns);
}

static void measure(const Series *series) {
    uint64_t size = series_is(series, "cpus", "all")
                        ? measuring_cpu_count()
                        : series_number_in(series, "tasks", 1, UINT32_MAX);
    if (size > measuring_cpu_count())
        skip("%" PRIu64 " tasks need a CPU each, and %zu are measured", size,
             measuring_cpu_count());
    size_t team_bytes = sizeof(Team) + size * sizeof(Task);
    Team *team = map_shared(team_bytes);
    team->operation = SERIES_CHOICE(series, "op", "syscall", "page_fault", "open_close", "map");
    team->size = size;
    team->budget_ns = series_budget_ns(series);
    pthread_barrierattr_t shared;
    CHECK_ERROR_NUMBER(pthread_barrierattr_init(&shared));
    CHECK_ERROR_NUMBER(pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED));
    CHECK_ERROR_NUMBER(pthread_barrier_init(&team->prepared, &shared, (unsigned)size));
    make_room_for_descriptors(size);
    if (team->operation == OPEN_CLOSE)
        work_folder_enter();
    for (uint64_t i = 0; i < size; i++) {
        Task *task = &team->tasks[i];
        *task = (Task){.team = team,
                       .cpu = measuring_cpu(i),
                       .page_bytes = page_bytes(),
                       .file_name = formatted("%" PRIu64, i)};
        if (team->operation == OPEN_CLOSE) {
            int fd = CHECK(creat(task->file_name, 0600));
            CHECK(close(fd));
        }
    }
    (SERIES_CHOICE(series, "kind", "process", "thread") == 0 ? run_processes : run_threads)(team);
    sample_team(team);
    if (team->operation == OPEN_CLOSE)
        work_folder_leave();
    CHECK(munmap(team, team_bytes));
}

EXPERIMENT(scaling, .summary = "Operations a second, with a task on each of several CPUs",
           .example = "op=page_fault kind=thread tasks=1", .options = "cpus=", .measure = measure,
           .clean_up = work_folder_remove)
