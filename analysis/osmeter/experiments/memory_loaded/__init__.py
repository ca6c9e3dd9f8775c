"""RAM latency while other CPUs stream."""
