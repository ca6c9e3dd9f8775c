"""fork against the size of the process."""
