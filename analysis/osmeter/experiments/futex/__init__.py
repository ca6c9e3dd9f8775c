"""Futexes."""
