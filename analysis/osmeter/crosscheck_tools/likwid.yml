program: likwid-bench
version_option: -v
apt: likwid
dnf: likwid
epel: true
prints: |
  MByte/s; MFlops/s; Cycles; Iterations; Test; Size (Byte); Data volume
