#!/bin/sh
# Turns the Debian in ROOT into a bootable disk, with no loop device and no mount.
# Usage: assemble.sh ROOT DISK KEYS, where the folder KEYS holds the SSH keys `user` and `host`.
set -eu
root=$1 disk=$2 keys=$3
PATH=$PATH:/usr/sbin:/sbin
uuid=05e7e400-0000-4000-8000-000000000001
first_sector=2048
size_mib=8192
kernel=$(ls "$root/lib/modules")

configure() {
    cp -R --no-preserve=ownership "$(dirname "$0")/files/." "$root"
    chmod 440 "$root/etc/sudoers.d/lab"
    rm -f "$root/etc/hostname" "$root/etc/resolv.conf" "$root"/etc/apt/sources.list.d/* \
        "$root/etc/grub.d/20_linux_xen" "$root"/etc/grub.d/30_* "$root/etc/grub.d/05_debian_theme"
    install -d -m 1777 "$root/srv/share" "$root/srv/slow"
    (cd "$root/srv/packages" && dpkg-scanpackages . >Packages 2>/dev/null)

    chroot "$root" useradd --create-home --shell /bin/sh --password '*' lab
    install -D -m 644 "$keys/user.pub" "$root/home/lab/.ssh/authorized_keys"
    install -m 600 "$keys/host" "$root/etc/ssh/ssh_host_ed25519_key"
    rm "$root/etc/ssh/ssh_host_ed25519_key.pub"

    chroot "$root" systemctl --quiet enable lab-network
    chroot "$root" systemctl --quiet disable smbd nmbd samba-ad-dc nfs-server nfs-blkmap \
        nfs-client.target rpcbind.service rpcbind.socket e2scrub_reap e2scrub_all.timer fstrim.timer
    chroot "$root" systemctl --quiet mask getty.target systemd-pstore systemd-binfmt \
        dev-hugepages.mount dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount
    chroot "$root" systemd-machine-id-setup
    chroot "$root" mktirfs -m no -M no --include-modules=virtio_pci,virtio_blk \
        -o "/boot/initrd.img-$kernel" "$kernel"
}

# Enough for the first boot, with the command line that update-grub then writes in the guest.
write_grub_menu() {
    # shellcheck disable=SC2016
    options=$(chroot "$root" sh -c '. /etc/default/grub; . /etc/default/grub.d/provider.cfg
        echo "$GRUB_CMDLINE_LINUX $GRUB_CMDLINE_LINUX_DEFAULT"')
    mkdir -p "$root/boot/grub"
    cp -R "$root/usr/lib/grub/i386-pc" "$root/boot/grub"
    printf '%s\n' "linux /boot/vmlinuz-$kernel root=UUID=$uuid ro $options" \
        "initrd /boot/initrd.img-$kernel" boot >"$root/boot/grub/grub.cfg"
}

write_disk() {
    truncate -s "${size_mib}M" "$disk"
    mke2fs -q -t ext4 -U "$uuid" -d "$root" \
        -E "offset=$((first_sector * 512)),lazy_itable_init=0" "$disk" "$((size_mib - 1))M"
    dd if="$root/boot/grub/i386-pc/boot.img" of="$disk" conv=notrunc status=none
    # The partition table: one bootable Linux partition, given in sectors.
    perl -e 'print pack "C x3 C x3 V V x48", 0x80, 0x83, @ARGV' \
        "$first_sector" "$((size_mib * 2048 - first_sector))" |
        dd of="$disk" bs=1 seek=446 conv=notrunc status=none
    chroot "$root" grub-mkimage -O i386-pc -p '(hd0,msdos1)/boot/grub' biosdisk part_msdos ext2 |
        dd of="$disk" bs=512 seek=1 conv=notrunc status=none
}

configure
write_grub_menu
write_disk
