"""Bundle format 1: its schema, and how it is written, opened and checked."""
