"""The knobs that make a machine quiet and steady."""
