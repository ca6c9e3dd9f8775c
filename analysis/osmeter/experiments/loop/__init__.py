"""An empty loop."""
