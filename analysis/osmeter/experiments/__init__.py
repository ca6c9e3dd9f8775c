"""One folder for each experiment, found by discovery. See docs/adding-an-experiment.md."""
