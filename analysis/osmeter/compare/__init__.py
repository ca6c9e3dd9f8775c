"""Two sets of results, row against row, and what about their machines could explain a gap."""
