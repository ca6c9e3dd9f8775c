"""What measures osmeter itself: peers, repeatability, fuzzing, sanitizers."""
