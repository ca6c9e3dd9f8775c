// One fault for each sanitizer, where a report is easiest to miss: in a child of a round, whose
// standard error is closed and whose status nobody looks at.
#include <limits.h>
#include <pthread.h>
#include <unistd.h>

#include "harness/bench.h"

static volatile int counter = INT_MAX;

static void *reset(void *unused) {
    counter = 0;
    return unused;
}

static void misbehave(unsigned sanitizer) {
    if (sanitizer == 0) {
        volatile char *volatile block = allocate(8, 1);
        block[8] = 1;
    } else if (sanitizer == 1) {
        counter = counter + 1;
    } else {
        pthread_t thread;
        CHECK_ERROR_NUMBER(pthread_create(&thread, NULL, reset, NULL));
        CHECK(usleep(50000));
        counter = 1;
        CHECK_ERROR_NUMBER(pthread_join(thread, NULL));
    }
}

static void measure(const Series *series) {
    unsigned sanitizer = SERIES_CHOICE(series, "fault", "address", "undefined", "thread");
    pid_t child = fork_child();
    if (child == 0) {
        CHECK(close(STDERR_FILENO));
        misbehave(sanitizer);
        _exit(0);
    }
    wait_for(child);
    sample_count("planted", 1);
}

EXPERIMENT(planted, .summary = "A fault that a sanitizer must report", .example = "fault=address",
           .measure = measure)
