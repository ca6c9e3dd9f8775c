"""The size of the file cache."""
