// SHA-256 (FIPS 180-4), by which the results name the very kit that made them.
#pragma once

#include "kit/files.h"

// In hexadecimal.
const char *sha256_of(Content content);
