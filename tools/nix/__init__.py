"""Checks that Nix and make build the same bytes."""
