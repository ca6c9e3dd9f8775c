program: hyperfine
homepage: https://github.com/sharkdp/hyperfine
apt: hyperfine
dnf: hyperfine
nixpkgs: hyperfine
epel: true
installed_by_run: true
