"""`make bench`: osmeter beside other tools, and against its own targets."""
