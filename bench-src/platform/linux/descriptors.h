// Room for many open descriptors.
#pragma once

#include <stdint.h>

// Raises the limit to allow this many more, or skips the series. It also grows the kernel's table
// now: growing it takes milliseconds once threads share it.
void make_room_for_descriptors(uint64_t count);
