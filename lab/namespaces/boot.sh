#!/bin/sh
# Process 1 of a namespace host. It lives until its standard input closes, and all else with it.
# Usage: boot.sh NAME FOLDER
set -eu
hostname "$1"

# Staged under /run first, since the folder may itself be under one that is about to be covered.
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/host /run/sshd
mount --bind "$2" /run/host
for folder in /home /tmp /var/tmp /var/cache /var/lib /etc/sudoers.d; do
    [ ! -d "$folder" ] || mount --bind "/run/host/disk$folder" "$folder"
done
mount --bind /run/host/passwd /etc/passwd
mount --bind /run/host/shadow /etc/shadow
mount --bind /run/host/hosts /etc/hosts
mount -t sysfs sysfs /run/host/sys
mount --bind /run/host/sys/class/net /sys/class/net
mount --bind /run/host/sys/devices/virtual/net /sys/devices/virtual/net
ip link set lo up

"$(command -v sshd)" -f /run/host/sshd_config
until [ -s /run/sshd.pid ]; do sleep 0.02; done
echo ready
cat >/dev/null
