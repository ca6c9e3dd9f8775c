"""Round trips over UDP."""
