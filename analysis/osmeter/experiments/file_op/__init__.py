"""Metadata calls, and a write made durable."""
