"""Reads and writes in the page cache."""
