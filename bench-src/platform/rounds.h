// A round's process, as its supervisor sees it.
#pragma once

#include <sys/types.h>

enum { REAP_LIMIT_MS = 3000 }; // a process stuck in a driver must not hang the supervisor too

typedef struct {
    enum { ROUND_RUNNING, ROUND_STOPPED, ROUND_EXITED, ROUND_KILLED, ROUND_CRASHED } phase;
    int status;        // if it exited
    const char *crash; // if it crashed
} RoundState;

// With our standard output, and out of reach of the terminal's Ctrl-C.
pid_t round_start(char *const *argv, int input_fd);
// The round calls this first.
void round_enter(void);
RoundState round_state(pid_t round);
// Ends it and all that it started.
void round_kill(pid_t round);
