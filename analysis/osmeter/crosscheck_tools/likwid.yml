program: likwid-bench
version_option: -v
homepage: https://github.com/RRZE-HPC/likwid
apt: likwid
dnf: likwid
epel: true
prints: |
  MByte/s; MFlops/s; Cycles; Iterations; Test; Size (Byte); Data volume
