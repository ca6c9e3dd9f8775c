// Has the peer accept bare connections on its second port: it greets each, and closes it as soon
// as the client has. No process is started for them, so they cost what the kernel makes them cost.
#pragma once

#include "peer/client.h"

// Returns where to connect, having made sure that it can be reached.
Address acceptor_start(Peer *peer);
// The reply counts from acceptor_start(): `accepted`, and `passive_opens` if the kernel tells.
Series acceptor_stop(Peer *peer);
