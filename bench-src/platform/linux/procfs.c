#include "platform/procfs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/outcome.h"

bool read_labelled_number(const char *path, const char *label, uint64_t *number) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char *line = NULL;
    size_t capacity = 0, length = strlen(label);
    bool found = false;
    while (!found && getline(&line, &capacity, file) >= 0)
        found = strncmp(line, label, length) == 0 && sscanf(line + length, "%" SCNu64, number) == 1;
    free(line);
    CHECK(fclose(file));
    return found;
}

void each_line(const char *path, void (*read_line)(char *line, void *state), void *state) {
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) >= 0)
        read_line(line, state);
    free(line);
    CHECK(fclose(file));
}
