"""Statistics over rounds, each of which is one fresh process."""
