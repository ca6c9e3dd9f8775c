"""How many loads one core keeps in flight."""
