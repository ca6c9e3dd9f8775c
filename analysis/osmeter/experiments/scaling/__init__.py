"""Throughput against the number of CPUs."""
