#include "platform/linux/elf_program.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "harness/outcome.h"

static bool names_a_loader(int fd) {
    Elf64_Ehdr file;
    if (pread(fd, &file, sizeof file, 0) != sizeof file ||
        memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    for (size_t i = 0; i < file.e_phnum; i++) {
        Elf64_Phdr segment;
        off_t at = (off_t)(file.e_phoff + i * file.e_phentsize);
        if (pread(fd, &segment, sizeof segment, at) == sizeof segment &&
            segment.p_type == PT_INTERP)
            return true;
    }
    return false;
}

bool is_dynamic_program(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_dynamic = names_a_loader(fd);
    CHECK(close(fd));
    return is_dynamic;
}
