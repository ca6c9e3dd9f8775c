"""Measures how often `osmeter ab` is right."""
