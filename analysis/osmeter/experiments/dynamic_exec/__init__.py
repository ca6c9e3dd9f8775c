"""Starting a dynamically linked program."""
