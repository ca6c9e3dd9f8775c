"""Memory latency and the cache levels."""
