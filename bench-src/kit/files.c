#include "kit/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/outcome.h"

void append_to(Content *content, const char *bytes, size_t length) {
    char *larger = realloc(content->bytes, content->length + length + 1);
    if (!larger)
        fail("out of memory");
    memcpy(larger + content->length, bytes, length);
    *content = (Content){larger, content->length + length};
    larger[content->length] = '\0';
}

Content read_and_close(int fd) {
    static char buffer[1 << 16];
    Content content = {0};
    ssize_t got;
    do
        if ((got = read(fd, buffer, sizeof buffer)) >= 0)
            append_to(&content, buffer, (size_t)got);
    while (got > 0);
    close(fd);
    if (got == 0)
        return content;
    free(content.bytes);
    return (Content){0};
}

Content read_file(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd < 0 ? (Content){0} : read_and_close(fd);
}

void each_in_folder(const char *folder, void (*visit)(const char *path, const char *name)) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(formatted("%s/%s", folder, entry->d_name), entry->d_name);
    closedir(listing);
}

static void remove_entry(const char *path, const char *name) {
    (void)name;
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        remove_folder(path);
    else
        unlink(path);
}

void remove_folder(const char *folder) {
    each_in_folder(folder, remove_entry);
    if (rmdir(folder) < 0 && errno != ENOENT)
        fprintf(stderr, "%s could not be removed (%s). Delete it.\n", folder, strerror(errno));
}
