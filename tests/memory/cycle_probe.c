// Links a cycle through LINES cache lines, and writes the line of each load as a 32-bit number.
#include <stdio.h>
#include <stdlib.h>

#include "harness/random.h"
#include "memory/cycle.h"

Random *round_random(void) {
    static Random random = {1};
    return &random;
}

int main(int argc, char **argv) {
    uint64_t lines = strtoull(argv[argc - 1], NULL, 10);
    char *buffer = calloc(lines, 64);
    void **first = link_randomly(buffer, lines).first, **at = first;
    do {
        fwrite(&(uint32_t){(uint32_t)(((char *)at - buffer) / 64)}, 4, 1, stdout);
        at = *at;
    } while (at != first);
}
