// Each reads one input from a socket that holds it whole. The product may end by _exit().
#pragma once

void fuzz_peer(int fd);
void fuzz_plan(int fd);
