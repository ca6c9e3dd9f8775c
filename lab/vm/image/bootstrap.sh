#!/bin/sh
# Installs Debian into the folder ROOT. Usage: bootstrap.sh ROOT SUITE [MIRROR]
set -eu
root=$1 suite=$2
shift 2

system=systemd-sysv,udev,dbus,kmod,linux-image-cloud-amd64,tiny-initramfs,grub2-common,grub-pc-bin
access=openssh-server,sudo,python3,python3-apt,iproute2,procps,e2fsprogs,tzdata
services=irqbalance,ufw,nfs-kernel-server,samba,cifs-utils
tools=fio,iputils-ping,ethtool
# Only downloaded, so that a run has something to install.
missing="hyperfine iperf3"

# The hooks are expanded by mmdebstrap's shell, with the new root as $1.
# shellcheck disable=SC2016
mmdebstrap --mode=root --variant=apt --architectures=amd64 \
    --include="$system,$access,$services,$tools" \
    --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' \
    --dpkgopt='path-exclude=/usr/share/man/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' \
    --dpkgopt='path-exclude=/etc/kernel/postinst.d/tiny-initramfs' \
    --customize-hook='mkdir -p "$1/srv/packages/partial"' \
    --customize-hook='APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get install --yes --download-only \
        -o Dir::Cache::archives="$1/srv/packages" '"$missing" \
    "$suite" "$root" "$@"
