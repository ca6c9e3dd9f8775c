"""Turns bench-src/ into the static benchmark binary, and records how."""
