// What a program's ELF headers say.
#pragma once

#include <stdbool.h>

// Whether it names a dynamic loader. A script does not, nor does a file that cannot be read.
bool is_dynamic_program(const char *path);
