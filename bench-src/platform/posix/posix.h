// What the POSIX code shares with the Linux and portable back ends.
#pragma once

#include <sys/types.h>

#include "platform/usage.h"

// Ends this process when that one does.
void die_with_parent(pid_t parent);
// From getrusage().
Usage usage_of(int who);
