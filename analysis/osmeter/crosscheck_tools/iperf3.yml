program: iperf3
homepage: https://github.com/esnet/iperf
apt: iperf3
dnf: iperf3
nixpkgs: iperf3
installed_by_run: true
debconf: iperf3 iperf3/start_daemon boolean false
prints: |
  unable to connect to server; the server is busy running a test
  control socket has closed unexpectedly; TCP
