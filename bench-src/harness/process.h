// Child processes and the pipes to them. Every child started here dies with its parent.
#pragma once

#include <stddef.h>
#include <sys/types.h>

// fork(), checked. The child must leave by _exit().
pid_t fork_child(void);
// The exit status, or 128 plus the number of the signal that ended it.
int shell_status(int wait_status);
// Returns the child's status in that form.
int wait_for(pid_t child);
// Fails unless the child exits with status 0.
void wait_for_success(pid_t child);

// The argv that starts this binary again with the given arguments. OSMETER_LAUNCHER names a
// program to put in front, for an emulator that the kernel does not start by itself.
#define SELF_COMMAND(...) self_command((const char *const[]){__VA_ARGS__, NULL})
char **self_command(const char *const *arguments);
// Replaces this process. It fails if it cannot.
__attribute__((noreturn)) void execute(char *const *argv);

// All of the bytes, or failure.
void read_exactly(int fd, void *buffer, size_t size_bytes);
void write_exactly(int fd, const void *buffer, size_t size_bytes);
