// Single kernel entries, made so that no library can answer for the kernel.
#pragma once

#include <stdint.h>

#include "platform/system.h"

enum Call { GETPPID, GETPID, GETCWD, DUP, PIPE, UNTIMED_CALL };

#if IS_LINUX
#include <sys/syscall.h>
#include <unistd.h>

static inline long call_number(enum Call call) {
    static const long NUMBERS[] = {SYS_getppid, SYS_getpid, SYS_getcwd,
                                   SYS_dup,     SYS_pipe2,  SYS_getuid};
    return NUMBERS[call];
}
#define system_call syscall
#define close_result close

#else
// Skips the series if this system has no such kernel entry.
long call_number(enum Call call);
// With Linux's arguments and result.
long system_call(long number, intptr_t first, intptr_t second);
// Of DUP or PIPE.
int close_result(int opened);
#endif
