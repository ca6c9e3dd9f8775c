// Through the C library, since Apple supports no other way. These three are bare kernel entries.
#include "platform/system_calls.h"

#include <unistd.h>

#include "harness/outcome.h"

long call_number(enum Call call) {
    if (call == GETPID || call == GETCWD)
        skip("this system's C library answers that call with no kernel entry, or with several");
    return call;
}

long system_call(long number, intptr_t first, intptr_t) {
    return number == GETPPID ? getppid()
           : number == DUP   ? dup((int)first)
           : number == PIPE  ? pipe((int *)first)
                             : (long)getuid();
}

int close_result(int opened) {
    return close(opened);
}
