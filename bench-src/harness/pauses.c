#include "harness/pauses.h"

#include "harness/shared_state.h"
#include "harness/timing.h"
#include "platform/system.h"
#include "platform/usage.h"

// Only Linux says how long we waited for a CPU, and the others let a timer run late to save power.
enum { SHORTEST_PAUSE_NS = IS_LINUX ? HEARTBEAT_NS * 3 / 2 : 25 * HEARTBEAT_NS };

uint64_t unpaused_ns(void) {
    return shared_state() ? shared_state()->unpaused_ns : monotonic_ns();
}

static uint64_t series_boot_ns, series_unpaused_ns;

void series_pauses_begin(void) {
    series_boot_ns = clock_ns(WALL_CLOCK);
    series_unpaused_ns = unpaused_ns();
}

// By difference, which is right even before the supervisor has woken from the same pause.
uint64_t series_paused_ns(void) {
    uint64_t ran_ns = unpaused_ns() - series_unpaused_ns;
    uint64_t passed_ns = clock_ns(WALL_CLOCK) - series_boot_ns;
    return series_boot_ns && passed_ns > ran_ns ? passed_ns - ran_ns : 0;
}

Heartbeat heartbeat_now(void) {
    // Read again if we lost the CPU in between, or the wait would be missing from one of the two.
    Heartbeat beat;
    do
        beat = (Heartbeat){.waited_ns = waited_for_cpu_ns(), .at_ns = clock_ns(WALL_CLOCK)};
    while (waited_for_cpu_ns() != beat.waited_ns);
    return beat;
}

uint64_t paused_between(Heartbeat last, Heartbeat now, bool continued) {
    // A busy CPU makes the supervisor late too, and that is no pause.
    uint64_t gap_ns = now.at_ns - last.at_ns, waited_ns = now.waited_ns - last.waited_ns;
    uint64_t asleep_ns = gap_ns > waited_ns ? gap_ns - waited_ns : 0;
    if (!continued && asleep_ns < SHORTEST_PAUSE_NS)
        return 0;
    // It began at some point before the beat was due: on average, half way.
    return asleep_ns - (asleep_ns < HEARTBEAT_NS ? asleep_ns : HEARTBEAT_NS) / 2;
}
