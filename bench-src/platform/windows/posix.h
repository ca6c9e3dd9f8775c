// The part of POSIX that code outside platform/ uses, where Windows's C library lacks it or means
// something else by it. The compiler includes this before each file.
#pragma once

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define O_CLOEXEC _O_NOINHERIT
#define O_NOFOLLOW 0 // only an administrator can make a link
#define lstat stat
#define fsync _commit
#define umask(mask) ((mode_t)_umask(mask))
#define mkdir(path, mode) _mkdir(path)
#define read(fd, buffer, size_bytes) _read(fd, buffer, (unsigned)(size_bytes))
#define write(fd, buffer, size_bytes) _write(fd, buffer, (unsigned)(size_bytes))
#define realpath(path, no_buffer) _fullpath(NULL, path, 0)
#define fork() (errno = ENOSYS, (pid_t)(-1)) // see CAN_FORK

#define close windows_close
#define rename windows_rename
#define unlink windows_unlink
#define rmdir windows_rmdir
int close(int fd); // a socket too
int rename(const char *from, const char *to);
int unlink(const char *path);
int rmdir(const char *path);
ssize_t pread(int fd, void *buffer, size_t size_bytes, off_t offset_bytes);
__attribute__((format(printf, 2, 3))) int dprintf(int fd, const char *format, ...);
char *strsep(char **rest, const char *separators);

// These are timed, so each is Windows's own call and not MinGW's imitation.
#define clock_gettime windows_clock_gettime
#define sched_yield windows_sched_yield
#define pthread_create windows_pthread_create
#define pthread_join windows_pthread_join
int clock_gettime(clockid_t clock, struct timespec *now);
int sched_yield(void);
int pthread_create(pthread_t *thread, void *no_attributes, void *(*work)(void *), void *state);
int pthread_join(pthread_t thread, void *no_result);
