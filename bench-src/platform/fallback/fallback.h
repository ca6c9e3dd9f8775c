// What the code for systems without Linux's means asks of each of them.
#pragma once

#include <stdint.h>

// This process's, or 0 if the system does not say.
uint64_t process_resident_bytes(void);
