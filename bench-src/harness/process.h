// Child processes and the pipes to them. Every child started here dies with its parent.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// Runs work(state) in a new process, which then exits with status 0. Windows has no fork, so count
// on no more than it can hand over: the settings, the open descriptors, all that map_shared() has
// mapped, and a copy of the state's bytes. A state that lies in shared memory has 0 of those.
pid_t start_child(void *(*work)(void *), void *state, size_t state_bytes);
// With that standard input and output; -1 is ours. On macOS it may outlive a parent that is killed.
pid_t start_program(char *const *argv, int input_fd, int output_fd);

// The argv that starts this binary again with the given arguments. OSMETER_LAUNCHER names a
// program to put in front, for an emulator that the kernel does not start by itself.
#define SELF_COMMAND(...) self_command((const char *const[]){__VA_ARGS__, NULL})
char **self_command(const char *const *arguments);

// For timing: the system's own call to start a program, with all else done beforehand.
typedef struct Program Program;
Program *program_prepare(char *const *argv, int output_fd);
pid_t program_spawn(Program *program);

// The exit status, or 128 plus the number of the signal that ended it.
int wait_for(pid_t child);
// Fails unless the child exits with status 0.
void wait_for_success(pid_t child);
// Any child that has ended, with its status; 0 if none has and we are not `waiting`.
pid_t reap_child(bool waiting, int *status);
void ask_to_stop(pid_t child); // see platform/signals.h
void kill_child(pid_t child);  // and reap it

// All of the bytes, or failure.
void read_exactly(int fd, void *buffer, size_t size_bytes);
void write_exactly(int fd, const void *buffer, size_t size_bytes);

// Windows has none of the rest.
// fork(), checked. The child must leave by _exit().
pid_t fork_child(void);
// Replaces this process. It fails if it cannot.
__attribute__((noreturn)) void execute(char *const *argv);
// What wait_for() makes of waitpid()'s status.
int shell_status(int wait_status);
