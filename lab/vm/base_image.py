"""Builds the disk image that both guests start from, and keeps it until its recipe changes."""

import hashlib
import shutil
from pathlib import Path

from lab.debian import bootstrapped
from lab.programs import call
from lab.vm.layout import IMAGE_FOLDER
from osmeter.errors import BadInput

RECIPE = Path(__file__).with_name("image")
SUITE = "trixie"
PACKAGES = (
    *("systemd-sysv", "udev", "dbus", "kmod", "linux-image-cloud-amd64", "tiny-initramfs"),
    *("grub2-common", "grub-pc-bin", "openssh-server", "sudo", "python3", "python3-apt"),
    *("iproute2", "procps", "e2fsprogs", "tzdata", "fio", "iputils-ping", "ethtool"),
    *("irqbalance", "ufw", "nfs-kernel-server", "samba", "cifs-utils"),
)
# mmdebstrap's shell expands the hooks, with the new root as $1.
OPTIONS = (
    "--architectures=amd64",
    "--dpkgopt=path-exclude=/etc/kernel/postinst.d/tiny-initramfs",
    '--customize-hook=mkdir -p "$1/srv/packages/partial"',
    # Only downloaded, so that a run has something to install.
    "--customize-hook=APT_CONFIG=$MMDEBSTRAP_APT_CONFIG apt-get install --yes --download-only "
    '-o Dir::Cache::archives="$1/srv/packages" hyperfine iperf3',
)
SYSTEM_DISK = IMAGE_FOLDER / "system.raw"
SLOW_DISK = IMAGE_FOLDER / "slow.raw"
USER_KEY = IMAGE_FOLDER / "user"
HOST_KEY = IMAGE_FOLDER / "host"
STAMP = IMAGE_FOLDER / "recipe.sha256"
NEEDED_BYTES = 8 * 10**9


def recipe_digest() -> str:
    digest = hashlib.sha256(repr((SUITE, PACKAGES, OPTIONS)).encode())
    for path in sorted(path for path in RECIPE.rglob("*") if path.is_file()):
        digest.update(str(path.relative_to(RECIPE)).encode() + path.read_bytes())
    return digest.hexdigest()


def is_current() -> bool:
    return STAMP.exists() and STAMP.read_text() == recipe_digest()


def build() -> None:
    shutil.rmtree(IMAGE_FOLDER, ignore_errors=True)
    IMAGE_FOLDER.mkdir(parents=True)
    free_bytes = shutil.disk_usage(IMAGE_FOLDER).free
    if free_bytes < NEEDED_BYTES:
        raise BadInput(
            f"The bed needs {NEEDED_BYTES / 1e9:.0f} GB in {IMAGE_FOLDER.parent}, "
            f"which has {free_bytes / 1e9:.1f} GB free."
        )
    with bootstrapped(SUITE, PACKAGES, *OPTIONS) as root:
        assemble(root)


def assemble(root: Path) -> None:
    for key in (USER_KEY, HOST_KEY):
        call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "osmeter-lab", "-f", key)
    SYSTEM_DISK.touch()  # so that it belongs to the user, not to root
    call(RECIPE / "assemble.sh", root, SYSTEM_DISK, IMAGE_FOLDER, as_root=True)
    options = "lazy_itable_init=0,root_owner=1000:1000"
    call("mke2fs", "-q", "-t", "ext4", "-E", options, SLOW_DISK, "4G")
    STAMP.write_text(recipe_digest())
