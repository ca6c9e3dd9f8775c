#include "platform/kernel_entries.h"

#include <elf.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/bench.h"

static long stopped_in(pid_t child) {
    struct user_regs_struct registers;
    struct iovec vector = {&registers, sizeof registers};
    CHECK(ptrace(PTRACE_GETREGSET, child, (void *)NT_PRSTATUS, &vector));
#ifdef __x86_64__
    return (long)registers.orig_rax;
#else
    return (long)registers.regs[8];
#endif
}

bool count_kernel_entries(Body *body, void *state, uint64_t count, long system_call,
                          uint64_t *entries) {
    pid_t child = fork_child();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) < 0)
            _exit(EXIT_SKIPPED);
        CHECK(kill(getpid(), SIGSTOP));
        body(state, count);
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0));
    if (!WIFSTOPPED(status))
        return false;
    CHECK(ptrace(PTRACE_SETOPTIONS, child, NULL, (void *)PTRACE_O_TRACESYSGOOD));
    uint64_t stops = 0;
    while (WIFSTOPPED(status)) {
        CHECK(ptrace(PTRACE_SYSCALL, child, NULL, NULL));
        CHECK(waitpid(child, &status, 0));
        if (WIFSTOPPED(status) && WSTOPSIG(status) == (SIGTRAP | 0x80))
            stops += stopped_in(child) == system_call;
    }
    *entries = stops / 2; // one stop on the way in, and one on the way out
    return true;
}
