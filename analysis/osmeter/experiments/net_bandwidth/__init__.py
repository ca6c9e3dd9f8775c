"""The bandwidth of one TCP stream."""
