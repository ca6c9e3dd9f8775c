"""One run at a time has a host, and a watchdog cleans up if that run vanishes."""
