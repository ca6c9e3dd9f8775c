program: oslat
apt: rt-tests
dnf: realtime-tests
prints: |
  oslat V; Core; CPU Freq; Counter Freq; Mhz; MHz; us; including overflows; sec
  Minimum; Average; Maximum; Max-Min; Duration; ERROR; TEST; errno
