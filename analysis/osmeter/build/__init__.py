"""Turns the C sources into the static benchmark binary, and records how."""
