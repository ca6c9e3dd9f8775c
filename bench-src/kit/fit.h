// Carries out the fitting rules. They are written in Python, and reach a kit as arithmetic.
#pragma once

#include "kit/kit.h"
#include "platform/machine.h"

typedef struct {
    const char *experiment, *pairs;
} Fitted;

// The series for this machine, in order, and then an entry of zeros.
Fitted *fit_to(const Kit *kit, const Machine *machine);
void write_plans(int fd, const Step *step, const Fitted *series);
