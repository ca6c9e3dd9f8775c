"""Judges a folder of bundles, each of which is a night."""
