"""`python -m osmeter` is the `osmeter` command."""

from osmeter.cli.app import main

main()
