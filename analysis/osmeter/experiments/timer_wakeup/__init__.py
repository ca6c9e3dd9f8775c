"""Waking from a timed sleep."""
