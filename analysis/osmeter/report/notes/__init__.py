"""The notes file: the user's own predictions, hardware figures and prose."""
