program: fio
apt: fio
dnf: fio
nixpkgs: fio
installed_by_run: true
