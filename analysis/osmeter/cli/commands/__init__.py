"""One module for each subcommand, found by discovery.

A module exports `command`: a function, or a `typer.Typer` for a group. It imports what it needs
inside that function, so that `osmeter --help` loads none of it.
"""
