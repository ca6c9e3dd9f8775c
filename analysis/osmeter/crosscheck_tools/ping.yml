program: ping
version_option: -V
homepage: https://github.com/iputils/iputils
apt: iputils-ping
dnf: iputils
installed_by_run: true
prints: |
  PING; bytes of data; data bytes; bytes from; ping statistics; Destination Host Unreachable
  packets transmitted; packets received; received; errors; duplicates; packet loss; time
  rtt min/avg/max/mdev; round-trip min/avg/max; ipg/ewma
