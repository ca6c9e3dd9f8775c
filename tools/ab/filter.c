// A known cost on every system call: a seccomp filter of some length that allows them all.
//   filter LENGTH COMMAND...   runs the command under it
//   filter LENGTH              prints its cost on getppid as a ratio, found without osmeter
#define _GNU_SOURCE
#include <err.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { TURNS = 2001, CALLS = 500, LONGEST = 4000 };

static int length;
static sem_t turn_of[2];
static double elapsed_ns[2][TURNS];

// With a length, it reads an argument, so that the kernel cannot cache its answer.
static void install_filter(void) {
    static struct sock_filter steps[LONGEST + 1];
    for (int i = 0; i < length; i++)
        steps[i] = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_MUL | BPF_K, 3);
    steps[0] =
        (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args));
    steps[length] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    struct sock_fprog program = {(unsigned short)(length + 1), steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) ||
        prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program))
        err(1, "installing the filter");
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// A filter binds one thread, so two threads on one CPU can take turns far under a millisecond long.
static void *take_turns(void *filtered) {
    int side = filtered != NULL;
    if (filtered)
        install_filter();
    for (int turn = 0; turn < TURNS; turn++) {
        sem_wait(&turn_of[side]);
        double began_ns = now_ns();
        for (int call = 0; call < CALLS; call++)
            syscall(SYS_getppid);
        elapsed_ns[side][turn] = now_ns() - began_ns;
        sem_post(&turn_of[!side]);
    }
    return NULL;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    if (argc < 2 || (length = atoi(argv[1])) < 0 || length > LONGEST)
        errx(2, "usage: filter LENGTH [COMMAND...], with a length of 0 to %d", LONGEST);
    if (argc > 2) {
        install_filter();
        execvp(argv[2], argv + 2);
        err(1, "%s", argv[2]);
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    pthread_t other;
    if (sched_setaffinity(0, sizeof one, &one) || sem_init(&turn_of[0], 0, 1) ||
        sem_init(&turn_of[1], 0, 0) || pthread_create(&other, NULL, take_turns, &length))
        errx(1, "cannot start a second thread on this CPU");
    take_turns(NULL);
    pthread_join(other, NULL);
    double *ratios = elapsed_ns[1];
    for (int turn = 0; turn < TURNS; turn++)
        ratios[turn] /= elapsed_ns[0][turn];
    qsort(ratios, TURNS, sizeof *ratios, by_value);
    printf("%.5f\n", ratios[TURNS / 2]);
    return 0;
}
