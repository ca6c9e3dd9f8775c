"""Reading a clock."""
