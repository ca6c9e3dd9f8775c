"""Pipes and Unix sockets."""
