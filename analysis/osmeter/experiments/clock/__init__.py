"""Clock rates."""
