"""Page faults."""
