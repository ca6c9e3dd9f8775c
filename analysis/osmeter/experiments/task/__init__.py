"""Task creation."""
