#include "harness/process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/posix/posix.h"
#include "platform/rounds.h"
#include "platform/signals.h"

extern char **environ;

pid_t fork_child(void) {
    pid_t parent = getpid(), child = CHECK(fork());
    if (child == 0)
        die_with_parent(parent);
    return child;
}

void execute(char *const *argv) {
    execvp(argv[0], argv);
    fail_errno("cannot start %s", argv[0]);
}

pid_t start_child(void *(*work)(void *), void *state, size_t state_bytes) {
    (void)state_bytes;
    pid_t child = fork_child();
    if (child == 0) {
        work(state);
        _exit(0);
    }
    return child;
}

pid_t start_program(char *const *argv, int input_fd, int output_fd) {
    pid_t child = fork_child();
    if (child == 0) {
        if (input_fd >= 0)
            CHECK(dup2(input_fd, STDIN_FILENO));
        if (output_fd >= 0)
            CHECK(dup2(output_fd, STDOUT_FILENO));
        sample_begin(NULL, 0);
        execute(argv);
    }
    return child;
}

struct Program {
    char *const *argv;
    posix_spawn_file_actions_t actions;
};

Program *program_prepare(char *const *argv, int output_fd) {
    Program *program = allocate(1, sizeof *program);
    program->argv = argv;
    CHECK_ERROR_NUMBER(posix_spawn_file_actions_init(&program->actions));
    CHECK_ERROR_NUMBER(
        posix_spawn_file_actions_adddup2(&program->actions, output_fd, STDOUT_FILENO));
    return program;
}

pid_t program_spawn(Program *program) {
    pid_t child;
    CHECK_ERROR_NUMBER(
        posix_spawnp(&child, program->argv[0], &program->actions, NULL, program->argv, environ));
    return child;
}

int shell_status(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

int wait_for(pid_t child) {
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            fail_errno("waiting for a child");
    return shell_status(status);
}

pid_t reap_child(bool waiting, int *status) {
    int wait_status = 0;
    pid_t child = CHECK(waitpid(-1, &wait_status, waiting ? 0 : WNOHANG));
    *status = shell_status(wait_status);
    return child;
}

void ask_to_stop(pid_t child) {
    CHECK(kill(child, SIGTERM));
}

void kill_child(pid_t child) {
    CHECK(kill(child, SIGKILL));
    wait_for(child);
}

pid_t round_start(char *const *argv, int input_fd) {
    pid_t round = fork_child();
    if (round == 0) {
        CHECK(setpgid(0, 0));
        CHECK(dup2(input_fd, STDIN_FILENO));
        pin_to(measuring_cpu(0)); // before the exec, so that its memory is on that CPU's node
        execute(argv);
    }
    return round;
}

void round_enter(void) {
    if (!IS_LINUX) // where the wish outlasts an exec
        die_with_parent(getppid());
    // A closed pipe or socket is then an error with a message, not a silent death.
    CHECK(sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL));
}

// Left unreaped, so that its process group's number cannot be reused before it is killed.
RoundState round_state(pid_t round) {
    siginfo_t state = {0};
    CHECK(waitid(P_PID, (id_t)round, &state, WEXITED | WSTOPPED | WNOHANG | WNOWAIT));
    if (!state.si_pid)
        return (RoundState){.phase = ROUND_RUNNING};
    if (state.si_code == CLD_EXITED)
        return (RoundState){.phase = ROUND_EXITED, .status = state.si_status};
    if (state.si_code == CLD_STOPPED)
        return (RoundState){.phase = ROUND_STOPPED};
    return (RoundState){.phase = state.si_status == SIGKILL ? ROUND_KILLED : ROUND_CRASHED,
                        .crash = strsignal(state.si_status)};
}

void round_kill(pid_t round) {
    // On macOS a group of only zombies gives EPERM.
    if ((kill(-round, SIGKILL) < 0 && errno != ESRCH && errno != EPERM) ||
        (kill(round, SIGKILL) < 0 && errno != ESRCH))
        fail_errno("stopping a round");
    for (int ms = 0; ms < REAP_LIMIT_MS && CHECK(waitpid(round, NULL, WNOHANG)) == 0; ms++)
        await_event(round, 1000000);
}
