#include "storage/state_file.h"

#include <stdio.h>

#include "harness/outcome.h"
#include "storage/test_file.h"

static char *path_of(const char *name) {
    return formatted("%s/osmeter-note-%s", data_folder(), name);
}

void state_file_write(const char *name, const char *line) {
    char *partial = formatted("%s.partial", path_of(name));
    FILE *file = fopen(partial, "w");
    if (!file || fputs(line, file) < 0 || fclose(file) != 0 || rename(partial, path_of(name)) < 0)
        fail_errno("cannot write %s", path_of(name));
}

const char *state_file_read(const char *name) {
    FILE *file = fopen(path_of(name), "r");
    if (!file)
        return NULL;
    char line[1024];
    const char *found = fgets(line, sizeof line, file) ? formatted("%s", line) : NULL;
    CHECK(fclose(file));
    return found;
}
