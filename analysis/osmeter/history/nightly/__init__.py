"""Runs, judges the run against the history, and publishes the result for CI."""
