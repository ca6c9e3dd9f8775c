"""select, poll and epoll."""
