"""Runs what someone else's bundle ran, on your own hosts."""
