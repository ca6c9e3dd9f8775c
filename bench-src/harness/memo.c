#include "harness/memo.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/outcome.h"

static SharedState *shared;

SharedState *shared_state_map(int fd) {
    CHECK(ftruncate(fd, sizeof *shared));
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared == MAP_FAILED)
        fail_errno("mapping the supervisor's state");
    return shared;
}

SharedState *shared_state(void) {
    return shared;
}

static size_t position_of(const char *name) {
    size_t at = 0;
    while (at < shared->memo_count && strcmp(shared->memos[at].name, name) != 0)
        at++;
    return at;
}

void memo_set(const char *name, const char *text) {
    size_t at = position_of(name);
    if (at == sizeof shared->memos / sizeof *shared->memos)
        fail("no room for the memo '%s'", name);
    snprintf(shared->memos[at].name, sizeof shared->memos[at].name, "%s", name);
    snprintf(shared->memos[at].text, sizeof shared->memos[at].text, "%s", text);
    shared->memo_count += at == shared->memo_count;
}

const char *memo_get(const char *name) {
    size_t at = position_of(name);
    return at < shared->memo_count ? shared->memos[at].text : NULL;
}
