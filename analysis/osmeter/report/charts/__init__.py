"""The kinds of chart that an experiment's plot.py describes its figures with."""
