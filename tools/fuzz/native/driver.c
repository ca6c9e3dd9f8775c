// Runs code that is written to end its process many times in one, for libFuzzer.
// The linker sends each call of NAME to __wrap_NAME.
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "target.h"

enum { MOST_BLOCKS = 1 << 16, MOST_DESCRIPTORS = 16, SLOW_CPU_S = 2 };

static void (*target)(int fd);
static jmp_buf ended;
static void *blocks[MOST_BLOCKS];
static size_t block_count;

void *__real_calloc(size_t count, size_t size_bytes);
void __real_free(void *block);

void __wrap__exit(int status) {
    (void)status;
    longjmp(ended, 1);
}

void *__wrap_calloc(size_t count, size_t size_bytes) {
    if (block_count == MOST_BLOCKS)
        abort();
    return blocks[block_count++] = __real_calloc(count, size_bytes);
}

void __wrap_free(void *block) {
    for (size_t i = block_count; i-- > 0;) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            break;
        }
    }
    __real_free(block);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *choice = *argc > 1 ? (*argv)[1] : "";
    target = strcmp(choice, "--peer") == 0   ? fuzz_peer
             : strcmp(choice, "--plan") == 0 ? fuzz_plan
                                             : NULL;
    if (!target)
        abort();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    // Nobody reads the replies, so a full socket must be an error and not a wait.
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) < 0 ||
        write(ends[0], data, size_bytes) != (ssize_t)size_bytes || shutdown(ends[0], SHUT_WR) < 0)
        abort();
    clock_t start = clock();
    if (setjmp(ended) == 0)
        target(ends[1]);
    if (clock() - start > SLOW_CPU_S * CLOCKS_PER_SEC)
        abort();

    while (block_count)
        __real_free(blocks[--block_count]);
    for (int fd = ends[0]; fd < ends[0] + MOST_DESCRIPTORS; fd++)
        close(fd);
    return 0;
}
