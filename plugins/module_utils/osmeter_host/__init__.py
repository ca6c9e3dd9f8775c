"""All of osmeter that runs on a host. Python 3.9, standard library only."""
