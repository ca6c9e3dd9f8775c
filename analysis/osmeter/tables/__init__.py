"""Someone's table of results, read as figures under osmeter's names."""
