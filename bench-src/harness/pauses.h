// Time in which the round could not run: it was stopped or frozen, or the machine was suspended.
// To the round that looks like a slow disk, so the supervisor keeps count. It wakes at every beat,
// and a beat that comes late shows a pause, even one that sends no signal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HEARTBEAT_NS = 10000000 };

// A clock for time limits: it stands still during a pause, and moves once a beat. In a process
// that has no supervisor it is the monotonic clock.
uint64_t unpaused_ns(void);
// How long the series has been paused so far, to within a beat. The round starts the count.
uint64_t series_paused_ns(void);
void series_pauses_begin(void);

// For the supervisor.
typedef struct {
    uint64_t at_ns; // by the clock that goes on while the machine is suspended
    uint64_t waited_ns;
} Heartbeat;

Heartbeat heartbeat_now(void);
// Of the time between two beats. `continued` says that SIGCONT ended the wait.
uint64_t paused_between(Heartbeat last, Heartbeat now, bool continued);
