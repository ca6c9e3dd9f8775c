"""Procedure calls."""
