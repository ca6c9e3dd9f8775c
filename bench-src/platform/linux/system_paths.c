#include "platform/linux/system_paths.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void follow(const char *match, void (*visit)(const char *path, const char *target)) {
    char real[PATH_MAX] = "", next[PATH_MAX];
    for (const char *part = match, *end; *part; part = end) {
        end = strchrnul(part + 1, '/');
        int length = snprintf(next, sizeof next, "%s%.*s", real, (int)(end - part), part);
        if (length >= PATH_MAX || !realpath(next, real))
            return;
        if (strcmp(next, real) != 0)
            visit(next, real);
    }
    visit(real, NULL);
}

void each_system_path(const char *pattern, void (*visit)(const char *path, const char *target)) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        follow(found.gl_pathv[i], visit);
    globfree(&found);
}
