#include "platform/signals.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#include "harness/outcome.h"

static volatile sig_atomic_t arrived, continued, stop_signal;

// Whoever started us may have left them blocked or ignored, and an ignored SIGCHLD would have the
// kernel reap our children unseen.
static void handle(void (*handler)(int), const int *signals) {
    sigset_t set;
    sigemptyset(&set);
    for (; *signals; signals++) {
        struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
        CHECK(sigaction(*signals, &action, NULL));
        sigaddset(&set, *signals);
    }
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL));
}

static void note(int number) {
    arrived = true;
    if (number == SIGCONT)
        continued = true;
    else if (number != SIGCHLD && number != SIGPIPE)
        stop_signal = number;
}

void catch_stop_requests(void) {
    handle(note, (const int[]){SIGCHLD, SIGCONT, SIGPIPE, SIGINT, SIGTERM, SIGHUP, 0});
}

const char *stop_request(void) {
    return stop_signal ? strsignal(stop_signal) : NULL;
}

bool await_event(pid_t child, uint64_t limit_ns) {
    (void)child; // any child's end sends SIGCHLD
    struct timespec limit = {(time_t)(limit_ns / 1000000000), (long)(limit_ns % 1000000000)};
    sigset_t all, usual;
    sigfillset(&all);
    // So that none can arrive between the look and the sleep.
    CHECK(sigprocmask(SIG_BLOCK, &all, &usual));
    if (!arrived && pselect(0, NULL, NULL, NULL, &limit, &usual) < 0 && errno != EINTR)
        fail_errno("pselect");
    bool was_continued = continued;
    arrived = continued = false;
    CHECK(sigprocmask(SIG_SETMASK, &usual, NULL));
    return was_continued;
}

// Every process below this one was started by fork_child(), and dies with it.
static void leave(int number) {
    (void)number;
    _exit(0);
}

void exit_on_request_or_after(unsigned deadline_s) {
    handle(SIG_DFL, (const int[]){SIGCHLD, SIGCONT, 0});
    handle(leave, (const int[]){SIGALRM, SIGHUP, SIGINT, SIGTERM, 0});
    alarm(deadline_s);
}
