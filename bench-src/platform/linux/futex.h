// The futex system call, on a word that is private to the process. No C library wraps it.
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/outcome.h"

enum { FUTEX_SYSTEM_CALL = SYS_futex, PRIVATE_WAIT = 128, PRIVATE_WAKE = 129 };

// Sleeps if the word holds that value. False if it held another.
static inline bool futex_wait(atomic_int *word, int value) {
    if (syscall(SYS_futex, word, PRIVATE_WAIT, value, NULL) == 0 || errno == EINTR)
        return true;
    if (errno != EAGAIN)
        fail_errno("waiting on a futex");
    return false;
}

// False if nobody was waiting.
static inline bool futex_wake_one(atomic_int *word) {
    return CHECK(syscall(SYS_futex, word, PRIVATE_WAKE, 1)) > 0;
}
