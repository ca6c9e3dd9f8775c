"""Several readers on one disk."""
