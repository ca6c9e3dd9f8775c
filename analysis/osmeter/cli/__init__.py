"""The `osmeter` command."""
