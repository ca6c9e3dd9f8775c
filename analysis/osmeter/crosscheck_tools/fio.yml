program: fio
homepage: https://github.com/axboe/fio
apt: fio
dnf: fio
nixpkgs: fio
installed_by_run: true
