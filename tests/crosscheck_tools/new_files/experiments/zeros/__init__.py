"""Reading /dev/zero, beside dd."""
