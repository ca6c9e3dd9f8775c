"""Round trips over TCP and ICMP."""
