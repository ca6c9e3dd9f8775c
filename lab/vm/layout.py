"""What the bed is made of, and where its files are."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "build" / "lab"
IMAGE_FOLDER = FOLDER / "image"
INVENTORY = FOLDER / "inventory.yml"
SSH_CONFIG = FOLDER / "ssh_config"
USER = "lab"
SLOW_DIR = "/srv/slow"
SLOW_READS_PER_SECOND = 200


@dataclass(frozen=True)
class Guest:
    group: str
    number: int
    threads_per_core: int

    @property
    def name(self) -> str:
        return f"lab-{self.group}"

    @property
    def address(self) -> str:
        """Its address on the test link."""
        return f"192.0.2.{self.number}"

    def file(self, suffix: str) -> Path:
        return FOLDER / f"{self.group}.{suffix}"


CLIENT = Guest("client", number=1, threads_per_core=2)
SERVER = Guest("server", number=2, threads_per_core=1)
GUESTS = (CLIENT, SERVER)
