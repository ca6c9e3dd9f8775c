// The same operation in a loop on several CPUs at once. The tasks share nothing of their own, so
// whatever they lose to each other is lost in the kernel.
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/linux/descriptors.h"
#include "platform/linux/residency.h"
#include "platform/linux/work_folder.h"
#include "platform/page_cache.h"
#include "platform/pages.h"
#include "platform/scheduler.h"

enum Operation { SYSCALL, PAGE_FAULT, OPEN_CLOSE, MAP };
enum { MAP_BYTES = 1 << 20, REGION_BYTES = 4 << 20, WARM_UP_NS = 1000000 };

// Nobody writes to it while the window is open.
typedef struct {
    enum Operation operation;
    uint64_t size, budget_ns;
    pthread_barrier_t prepared;
    _Atomic uint64_t started, begun, from_ns; // the last task to begin sets the window's time
    _Atomic uint64_t made, counted, faults, elapsed_ns, waited_ns, know_wait;
    CpuSet kept_cpus;
} Team;

typedef struct {
    char *file_name;
    Pages region;
    size_t page_bytes, touched_bytes;
} Task;

// Returns how many it made. They are few, since under contention each can take long.
static uint64_t step(Task *task, enum Operation operation) {
    const uint64_t count = operation == SYSCALL ? 64 : 4;
    for (uint64_t i = 0; i < count; i++) {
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
    return count;
}

// Every task is at work from before the window opens until after it closes.
static void work(Task *task, Team *team) {
    uint64_t made = 0, counted = 0, began_ns = monotonic_ns(), waited_ns = waited_for_cpu_ns();
    Usage before = usage_of_thread();
    if (++team->begun == team->size)
        team->from_ns = monotonic_ns() + WARM_UP_NS;
    for (;;) {
        uint64_t count = step(task, team->operation);
        uint64_t from_ns = team->from_ns, now_ns = monotonic_ns();
        made += count;
        if (from_ns && now_ns >= from_ns + team->budget_ns)
            break;
        counted += from_ns && now_ns >= from_ns ? count : 0;
    }
    team->faults += usage_between(before, usage_of_thread()).minor_faults;
    team->waited_ns += waited_for_cpu_ns() - waited_ns;
    team->elapsed_ns += monotonic_ns() - began_ns;
    team->know_wait += waited_ns > 0; // every new task has waited a little
    team->made += made;
    team->counted += counted;
}

static void *run_task(void *state) {
    Team *team = state;
    uint64_t number = team->started++;
    pin_to(measuring_cpu(number));
    Task task = {.page_bytes = page_bytes(), .file_name = formatted("%" PRIu64, number)};
    if (team->operation == OPEN_CLOSE) {
        int fd = CHECK(creat(task.file_name, 0600));
        CHECK(close(fd));
    } else if (team->operation == PAGE_FAULT) { // so that a hypervisor has given us the pages
        task.region = map_pages(REGION_BYTES, false);
        touch_every(task.page_bytes, task.region.start, REGION_BYTES, 1);
        drop_pages(task.region.start, REGION_BYTES);
    }
    pthread_barrier_wait(&team->prepared);
    work(&task, team);
    if (current_cpu() == measuring_cpu(number))
        cpu_set_add(&team->kept_cpus, (size_t)measuring_cpu(number));
    unmap_pages(&task.region);
    return NULL;
}

static void run_team(Team *team, bool as_threads) {
    pthread_barrierattr_t shared;
    CHECK_ERROR_NUMBER(pthread_barrierattr_init(&shared));
    CHECK_ERROR_NUMBER(pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED));
    CHECK_ERROR_NUMBER(pthread_barrier_init(&team->prepared, &shared, (unsigned)team->size));
    pthread_t threads[MOST_CPUS];
    for (uint64_t i = 0; i < team->size; i++)
        if (as_threads)
            CHECK_ERROR_NUMBER(pthread_create(&threads[i], NULL, run_task, team));
        else
            start_child(run_task, team, sizeof *team);
    for (uint64_t i = 0; i < team->size; i++)
        if (as_threads)
            CHECK_ERROR_NUMBER(pthread_join(threads[i], NULL));
        else
            wait_for_success(-1); // whichever ends: the others would wait for ever for a failed one
}

static void measure(const Series *series) {
    size_t cpus = measuring_cpu_count(), placed = 0;
    uint64_t size =
        series_is(series, "cpus", "all") ? cpus : series_number_in(series, "tasks", 1, UINT32_MAX);
    if (size > cpus)
        skip("%" PRIu64 " tasks need a CPU each, and %zu are measured", size, cpus);
    Team *team = map_shared(sizeof *team);
    team->operation = SERIES_CHOICE(series, "op", "syscall", "page_fault", "open_close", "map");
    team->size = size;
    team->budget_ns = series_budget_ns(series);
    make_room_for_descriptors(size);
    if (team->operation == OPEN_CLOSE)
        work_folder_enter();
    run_team(team, SERIES_CHOICE(series, "kind", "process", "thread"));
    if (team->operation == OPEN_CLOSE)
        work_folder_leave();

    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++)
        placed += cpu_set_has(&team->kept_cpus, cpu);
    sample_real("per_second", (double)team->counted * 1e9 / (double)team->budget_ns);
    sample_count("total_count", team->made);
    sample_count("minor_faults", team->faults);
    sample_count("tasks", size);
    sample_count("placed_tasks", placed);
    sample_count("elapsed_ns", team->elapsed_ns);
    if (team->know_wait)
        sample_real("overlap_ns", (double)team->elapsed_ns - (double)team->waited_ns);
    CHECK(munmap(team, sizeof *team));
}

EXPERIMENT(scaling, .summary = "Operations a second, with a task on each of several CPUs",
           .example = "op=page_fault kind=thread tasks=1", .options = "cpus=", .measure = measure,
           .clean_up = work_folder_remove)
