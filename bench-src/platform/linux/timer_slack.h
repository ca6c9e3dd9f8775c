// The kernel may end an ordinary thread's sleep late, by 50 µs unless told otherwise, so as to
// serve several timers at once. This is the calling thread's own setting, which its children
// inherit.
#pragma once

#include <stdbool.h>

// True gives back the slack that the thread was started with.
void allow_timer_slack(bool allowed);
