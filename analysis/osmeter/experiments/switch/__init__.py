"""Context switches."""
