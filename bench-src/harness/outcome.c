#include "harness/outcome.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/sample.h"

#define FORMAT_INTO(buffer, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(buffer, sizeof buffer, format, arguments);                                       \
        va_end(arguments);                                                                         \
    } while (0)

enum { REASON_BYTES = 1024 };

static void (*send_problem)(const char *line);

void send_problems_by(void (*send)(const char *line)) {
    send_problem = send;
}

__attribute__((noreturn)) static void end(const char *type, const char *reason, int status) {
    char line[REASON_BYTES + 32];
    snprintf(line, sizeof line, "osmeter-bench: %s\n", reason);
    if (send_problem)
        send_problem(line);
    else if (type && sample_series())
        sample_emit_problem(type, reason);
    else
        fputs(line, stderr);
    _exit(status);
}

void skip(const char *format, ...) {
    char reason[REASON_BYTES];
    FORMAT_INTO(reason, format);
    end("skipped", reason, EXIT_SKIPPED);
}

void fail(const char *format, ...) {
    char reason[REASON_BYTES];
    FORMAT_INTO(reason, format);
    end("failed", reason, EXIT_FAILED);
}

static const char *cause_of_io_errors;

void blame_io_errors_on(const char *cause) {
    cause_of_io_errors = cause;
}

void fail_errno(const char *format, ...) {
    int error = errno;
    char action[REASON_BYTES];
    FORMAT_INTO(action, format);
    if (cause_of_io_errors && (error == EIO || error == ETIMEDOUT))
        fail("%s: %s. %s", action, strerror(error), cause_of_io_errors);
    fail("%s: %s", action, strerror(error));
}

void bad_usage(const char *format, ...) {
    char reason[REASON_BYTES];
    FORMAT_INTO(reason, format);
    if (sample_series() && series_is(settings(), "keep_going", "1"))
        end("failed", reason, EXIT_FAILED);
    end(NULL, reason, EXIT_USAGE);
}

void check_error_number(int error, const char *call) {
    if (error != 0)
        fail("%s: %s", call, strerror(error));
}

void *allocate(size_t count, size_t size_bytes) {
    void *memory = calloc(count ? count : 1, size_bytes);
    if (!memory)
        fail("out of memory for %zu items of %zu bytes", count, size_bytes);
    return memory;
}

char *formatted(const char *format, ...) {
    char text[8192];
    FORMAT_INTO(text, format);
    if (strlen(text) == sizeof text - 1)
        fail("a name is too long: %.80s...", text);
    return strcpy(allocate(strlen(text) + 1, 1), text);
}

void list_append(char *list, size_t capacity, const char *word) {
    size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? ", " : "", word);
}
