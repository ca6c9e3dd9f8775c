"""Reads from a local disk."""
