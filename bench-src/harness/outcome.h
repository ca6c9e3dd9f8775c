// How a series ends without a figure. Each of these ends the process, so nothing needs undoing:
// the supervisor kills what the round started and runs its other series in a new process.
#pragma once

#include <stddef.h>

enum ExitStatus { EXIT_USAGE = 2, EXIT_FAILED = 3, EXIT_SKIPPED = 4 };

#define ENDS_WITH_MESSAGE __attribute__((noreturn, format(printf, 1, 2)))

// It cannot be measured here. Say why, and what would enable it.
ENDS_WITH_MESSAGE void skip(const char *format, ...);
// It should have worked. Outside a round this prints to stderr.
ENDS_WITH_MESSAGE void fail(const char *format, ...);
// As fail(), followed by the text of errno.
ENDS_WITH_MESSAGE void fail_errno(const char *format, ...);
// What fail_errno() adds to an I/O error or a timeout from now on; NULL for nothing.
void blame_io_errors_on(const char *cause);
// A wrong command line, plan or parameter. It ends the whole run with status 2, but with the
// setting keep_going=1 a series' wrong parameter fails only that series.
ENDS_WITH_MESSAGE void bad_usage(const char *format, ...);
// For a peer or a kit: each of these then hands its line to `send`. NULL ends that.
void send_problems_by(void (*send)(const char *line));

// For a call that returns a negative number and sets errno. Yields the call's result.
#define CHECK(call)                                                                                \
    ({                                                                                             \
        __auto_type checked_ = (call);                                                             \
        if (__builtin_expect(checked_ < 0, 0))                                                     \
            fail_errno("%s", #call);                                                               \
        checked_;                                                                                  \
    })

// For a call that returns an error number, as the pthread functions do.
#define CHECK_ERROR_NUMBER(call) check_error_number((call), #call)
void check_error_number(int error, const char *call);

// Zeroed memory, or failure.
void *allocate(size_t count, size_t size_bytes);

// snprintf into new memory, which lasts until the process ends.
__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

// Adds a word to a comma-separated list of choices, for a message.
void list_append(char *list, size_t capacity, const char *word);
