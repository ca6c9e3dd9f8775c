#!/bin/sh
# In a private mount namespace, makes ROOT the root folder and runs a command there. What it writes
# is lost, except under the SHARED paths, which are this machine's.
# Usage: enter.sh ROOT SHARED... -- COMMAND...
set -eu
cd "$1"
shift
mount -t tmpfs tmpfs mnt
mkdir mnt/upper mnt/work mnt/root
mount -t overlay -o lowerdir=.,upperdir=mnt/upper,workdir=mnt/work overlay mnt/root
cd mnt/root
touch etc/hosts # a bare Debian 12 has none to mount over
for path in /proc /sys /dev; do mount --rbind "$path" ".$path"; done
while [ "$1" != -- ]; do
    mkdir -p ".$(dirname "$1")"
    if [ -d "$1" ]; then mkdir -p ".$1"; else touch ".$1"; fi
    mount --bind "$1" ".$1"
    shift
done
shift
pivot_root . mnt
cd /
umount --lazy /mnt
exec "$@"
