#include "platform/scheduler.h"

#include <pthread.h>
#include <sched.h>

#include "harness/outcome.h"
#include "platform/affinity.h"

CpuSet allowed_cpus(void) {
    CpuSet allowed;
    CHECK(sched_getaffinity(0, sizeof allowed, (cpu_set_t *)&allowed));
    return allowed;
}

bool run_on(const CpuSet *cpus) {
    return sched_setaffinity(0, sizeof *cpus, (const cpu_set_t *)cpus) == 0;
}

// Round robin, so that a child that spins cannot keep its parent from meeting its deadline.
// musl's sched_setscheduler() does nothing but return ENOSYS.
void set_realtime(bool realtime) {
    struct sched_param parameters = {.sched_priority = realtime};
    check_error_number(
        pthread_setschedparam(pthread_self(), realtime ? SCHED_RR : SCHED_OTHER, &parameters),
        realtime ? "asking for real-time priority" : "giving up real-time priority");
}

int current_cpu(void) {
    return CHECK(sched_getcpu());
}
