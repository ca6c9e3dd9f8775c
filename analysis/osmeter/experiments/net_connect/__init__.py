"""Opening and closing TCP connections."""
