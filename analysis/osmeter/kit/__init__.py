"""One executable that measures any machine, and the bundle that is made of its results."""
