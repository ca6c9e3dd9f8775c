// Installing a signal handler, and running it: for a signal sent to oneself, and for a fault.
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/kernel_entries.h"
#include "platform/page_cache.h"

enum Operation { INSTALL, NULL_SIGNAL, DELIVER, FAULT };

static volatile uint64_t handled, handled_at_last_fault;
static sigjmp_buf after_faults;

static void count_signal(__attribute__((unused)) int number) {
    handled++;
}

// Each return runs the faulting write again.
static void count_fault(__attribute__((unused)) int number) {
    if (++handled == handled_at_last_fault)
        siglongjmp(after_faults, 1);
}

// Two handlers take turns, so each call must report the one that the call before it installed.
static void install(void *replaced, uint64_t count) {
    struct sigaction action = {0}, old;
    static bool counts_faults;
    for (uint64_t i = 0; i < count; i++) {
        counts_faults = !counts_faults;
        action.sa_handler = counts_faults ? count_fault : count_signal;
        CHECK(sigaction(SIGUSR2, &action, &old));
        *(uint64_t *)replaced += old.sa_handler != action.sa_handler;
    }
}

static void send_to_self(void *number, uint64_t count) {
    pid_t self = getpid();
    for (uint64_t i = 0; i < count; i++)
        CHECK(kill(self, *(int *)number));
}

static void write_to_protected(void *page, uint64_t count) {
    handled_at_last_fault = handled + count;
    if (sigsetjmp(after_faults, 1) == 0)
        *(volatile char *)page = 1;
}

static void time_handler(int number, void (*handler)(int), Body *body, void *state,
                         uint64_t budget_ns) {
    struct sigaction old;
    sigset_t one;
    CHECK(sigemptyset(&one));
    CHECK(sigaddset(&one, number));
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = handler}, &old));
    CHECK(sigprocmask(SIG_UNBLOCK, &one, NULL));
    handled = 0;
    time_body(body, state, budget_ns);
    sample_count("handled", handled);
    CHECK(sigaction(number, &old, NULL));
}

static void time_faults(uint64_t budget_ns) {
    char *page = map_untouched(page_bytes());
    *page = 1;
    CHECK(mprotect(page, page_bytes(), PROT_READ));
    time_handler(SIGSEGV, count_fault, write_to_protected, page, budget_ns);
    CHECK(munmap(page, page_bytes()));
}

static void measure(const Series *series) {
    uint64_t budget_ns = series_budget_ns(series), replaced = 0;
    switch ((enum Operation)SERIES_CHOICE(series, "op", "install", "null", "deliver", "fault")) {
    case INSTALL:
        time_body(install, &replaced, budget_ns);
        sample_count("replaced", replaced);
        break;
    case NULL_SIGNAL:
        time_body(send_to_self, &(int){0}, budget_ns);
        sample_kernel_entries(send_to_self, &(int){0}, SYS_kill);
        break;
    case DELIVER:
        time_handler(SIGUSR1, count_signal, send_to_self, &(int){SIGUSR1}, budget_ns);
        break;
    case FAULT:
        time_faults(budget_ns);
    }
}

EXPERIMENT(signal, .summary = "Installing a signal handler, or running it", .example = "op=deliver",
           .measure = measure)
