#include "platform/linux/timer_slack.h"

#include <sys/prctl.h>

#include "harness/outcome.h"

void allow_timer_slack(bool allowed) {
    CHECK(prctl(PR_SET_TIMERSLACK, allowed ? 0UL : 1UL)); // in ns, but 0 asks for the default
}
