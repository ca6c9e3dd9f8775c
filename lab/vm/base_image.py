"""Builds the disk image that both guests start from, and keeps it until its recipe changes."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from lab.vm.layout import IMAGE_FOLDER
from lab.vm.programs import call
from osmeter.errors import BadInput

RECIPE = Path(__file__).with_name("image")
SUITE = "bookworm"
SYSTEM_DISK = IMAGE_FOLDER / "system.raw"
SLOW_DISK = IMAGE_FOLDER / "slow.raw"
USER_KEY = IMAGE_FOLDER / "user"
HOST_KEY = IMAGE_FOLDER / "host"
STAMP = IMAGE_FOLDER / "recipe.sha256"
NEEDED_BYTES = 8 * 10**9


def recipe_digest() -> str:
    digest = hashlib.sha256(SUITE.encode())
    for path in sorted(path for path in RECIPE.rglob("*") if path.is_file()):
        digest.update(str(path.relative_to(RECIPE)).encode() + path.read_bytes())
    return digest.hexdigest()


def is_current() -> bool:
    return STAMP.exists() and STAMP.read_text() == recipe_digest()


def configured_mirror() -> list[str]:
    """This machine's Debian mirror. Without one, mmdebstrap uses its own default."""
    if shutil.which("apt-get") is None:
        return []
    found = call("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    return found.split()[:1]


def build() -> None:
    shutil.rmtree(IMAGE_FOLDER, ignore_errors=True)
    IMAGE_FOLDER.mkdir(parents=True)
    free_bytes = shutil.disk_usage(IMAGE_FOLDER).free
    if free_bytes < NEEDED_BYTES:
        raise BadInput(
            f"The bed needs {NEEDED_BYTES / 1e9:.0f} GB in {IMAGE_FOLDER.parent}, "
            f"which has {free_bytes / 1e9:.1f} GB free."
        )
    # apt downloads as its own user, who may not be able to reach into the project's folder.
    scratch = Path(tempfile.mkdtemp(prefix="osmeter-lab-", dir="/var/tmp"))
    scratch.chmod(0o755)
    try:
        call(RECIPE / "bootstrap.sh", scratch / "root", SUITE, *configured_mirror(), as_root=True)
        assemble(scratch / "root")
    finally:
        call("rm", "-rf", "--one-file-system", scratch, as_root=True)


def assemble(root: Path) -> None:
    for key in (USER_KEY, HOST_KEY):
        call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "osmeter-lab", "-f", key)
    SYSTEM_DISK.touch()  # so that it belongs to the user, not to root
    call(RECIPE / "assemble.sh", root, SYSTEM_DISK, IMAGE_FOLDER, as_root=True)
    options = "lazy_itable_init=0,root_owner=1000:1000"
    call("mke2fs", "-q", "-t", "ext4", "-E", options, SLOW_DISK, "4G")
    STAMP.write_text(recipe_digest())
