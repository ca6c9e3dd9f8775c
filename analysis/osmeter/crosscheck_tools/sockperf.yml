program: sockperf
apt: sockperf
dnf: sockperf
epel: true
prints: |
  sockperf; Summary; Round trip is; Latency is; usec; percentile; observation; MIN; UDP; TCP
  No messages were received from the server
