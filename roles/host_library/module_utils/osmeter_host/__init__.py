"""What osmeter runs on a measured host. The standard library alone, from Python 3.9."""
