"""Coverage-guided fuzzing of every reader of ours, and of the peer."""
