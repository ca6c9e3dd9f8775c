// Two kits and the network between them. Each is told the other's address, and finds its own.
#pragma once

// Answers that client alone, until it is stopped. Returns the exit status.
int serve(const char *client, const char *port);
// Adds the server to the settings. It ends the process if no kit answers there.
void use_peer(const char *server, const char *port);
