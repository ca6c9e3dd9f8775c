// Named values that outlive a round: the later rounds of the same plan can read them.
// They carry what is slow to find out, such as a calibration or that a peer does not answer.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "platform/scheduler.h"

void shared_set(const char *name, const char *text);
const char *shared_get(const char *name); // NULL if it was never set
// Their names in the first release, which users' own experiments call.
#define memo_set shared_set
#define memo_get shared_get

// For the harness. The values live in memory that the supervisor shares with each round.
typedef struct {
    size_t series_started; // by the round now running; tells the supervisor where it stopped
    _Atomic uint64_t unpaused_ns, series_deadline_ns; // the second by the first's clock
    CpuSet series_cpus, round_cpus;                   // that a task of ours was pinned to
    double warm_hz;                                   // the core's clock once warm, or 0
    size_t value_count;
    struct {
        char name[128], text[1024];
    } values[64];
} SharedState;

// At the start of the file, whose position is left just after it.
SharedState *shared_state_map(int fd);
void shared_state_use(SharedState *state); // of several that were mapped
SharedState *shared_state(void);           // NULL in a process that has no supervisor
