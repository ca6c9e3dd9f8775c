program: cyclictest
version_option: --help
apt: rt-tests
dnf: realtime-tests
prints: |
  T; P; I; C; Min; Act; Avg; Max; Max CPUs; Online CPUs; Thread; Interval
  Unable to change scheduling policy; either run as root or join realtime group
