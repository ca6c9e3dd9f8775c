#include "platform/linux/work_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "storage/test_file.h"

static int former_folder;

static char *absolute(const char *folder) {
    char *path = realpath(folder, NULL);
    if (!path)
        fail_errno("cannot use the folder %s", folder);
    return path;
}

static uint64_t each_file(const char *folder, bool remove) {
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    uint64_t count = 0;
    for (struct dirent *entry; (entry = readdir(listing));) {
        count += *entry->d_name != '.';
        if (remove && *entry->d_name != '.')
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    CHECK(closedir(listing));
    return count;
}

uint64_t work_folder_count_files(void) {
    return each_file(".", false);
}

// What cannot be removed is no reason to lose the figures, and goes with the data folder.
void work_folder_remove(void) {
    const char *name = shared_get("work_folder");
    if (name) {
        char *path = formatted("%s/%s", data_folder(), name);
        each_file(path, true);
        rmdir(path);
    }
}

void work_folder_enter(void) {
    work_folder_remove();
    const char *out = series_text_or(settings(), "out", NULL);
    if (out) // a tool's output must find it from here
        series_add(settings(), formatted("out=%s", absolute(out)));
    char *path = formatted("%s/osmeter-work-XXXXXX", data_folder());
    if (!mkdtemp(path))
        skip("cannot make a folder in %s: %s", data_folder(), strerror(errno));
    shared_set("work_folder", strrchr(path, '/') + 1);
    former_folder = CHECK(open(".", O_PATH | O_CLOEXEC));
    CHECK(chdir(path));
}

void work_folder_leave(void) {
    CHECK(fchdir(former_folder));
    CHECK(close(former_folder));
    work_folder_remove();
}

int make_work_file(uint64_t size_bytes, uint64_t step_bytes) {
    skip_for(why_no_room(".", size_bytes));
    int fd = CHECK(open(WORK_FILE, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    uint64_t words = step_bytes / sizeof(uint64_t) + 1, *step = allocate(words, sizeof *step);
    for (uint64_t i = 0; i < words; i++)
        step[i] = random_next(round_random());
    for (*step = 0; *step < size_bytes; *step += step_bytes)
        write_exactly(fd, step, step_bytes);
    free(step);
    return fd;
}
