"""Core-to-core latency."""
