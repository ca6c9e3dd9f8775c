"""Reads over a network file system."""
