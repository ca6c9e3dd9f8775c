"""RAM latency between each pair of NUMA nodes."""
