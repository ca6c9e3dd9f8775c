#include "harness/shared_state.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "platform/pages.h"

static SharedState *shared;

SharedState *shared_state_map(int fd) {
    shared = map_shared_file(fd, sizeof *shared);
    CHECK(lseek(fd, sizeof *shared, SEEK_SET));
    return shared;
}

void shared_state_use(SharedState *state) {
    shared = state;
}

SharedState *shared_state(void) {
    return shared;
}

static size_t position_of(const char *name) {
    size_t at = 0;
    while (at < shared->value_count && strcmp(shared->values[at].name, name) != 0)
        at++;
    return at;
}

void shared_set(const char *name, const char *text) {
    size_t at = position_of(name);
    if (at == sizeof shared->values / sizeof *shared->values)
        fail("cannot keep '%s' for later rounds: the table of shared values is full", name);
    snprintf(shared->values[at].name, sizeof shared->values[at].name, "%s", name);
    snprintf(shared->values[at].text, sizeof shared->values[at].text, "%s", text);
    shared->value_count += at == shared->value_count;
}

const char *shared_get(const char *name) {
    size_t at = position_of(name);
    return at < shared->value_count ? shared->values[at].text : NULL;
}
