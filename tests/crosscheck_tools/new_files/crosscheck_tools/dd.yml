program: dd
apt: coreutils
dnf: coreutils
installed_by_run: true
debconf: coreutils coreutils/question boolean false
prints: records in; records out; copied
