// Requests to stop: Ctrl-C, SIGTERM, a terminal that is closed, or a parent's ask_to_stop().
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// From now on a request is only noted, so that the process can clean up. A closed pipe is an error.
void catch_stop_requests(void);
// Its name, or NULL if none has come.
const char *stop_request(void);
// Sleeps until a request comes, the child (or 0) ends, or the limit is reached; perhaps for less.
// Returns whether this process has been stopped and continued. It needs catch_stop_requests().
bool await_event(pid_t child, uint64_t limit_ns);

// For a server, which has nothing to clean up: it exits with status 0 at a request or the deadline.
void exit_on_request_or_after(unsigned deadline_s);
