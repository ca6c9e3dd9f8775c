"""Time taken from a running task."""
