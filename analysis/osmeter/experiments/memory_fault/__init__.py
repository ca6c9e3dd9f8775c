"""Page faults that need no disk."""
