// Reaching one of the peer's ports, and saying why not.
//
// Waiting for a port that does not answer is slow, and a run has hundreds of remote series. So the
// first wait is remembered: in shared state for the rest of the plan, and in a marker in data_dir
// for later plans, each of which tries once more, briefly.
#pragma once

#include "peer/address.h"

// A socket that will connect from `local`, with the silence limit set.
int dial_socket(const Address *local);
// connect(), carried on after a pause. False, with errno set, if it fails.
bool dial_connect(int fd, const Address *address);
// A connection that the peer has greeted.
int dial(const Address *address, const Address *local);

// Ends the series, by errno, after a call to this address has failed.
__attribute__((noreturn)) void dial_failed(const Address *address, const Address *local);
__attribute__((noreturn)) void dial_lost(const Address *address);
