"""What the playbook tells `osmeter run` as it goes: JSON Lines on a pipe."""

import os

import msgspec
from msgspec import Struct

from osmeter.errors import printable

PIPE_VARIABLE = "OSMETER_EVENTS_FD"


class Play(Struct, tag=True):
    name: str


class Remark(Struct, tag=True):
    text: str


class Failure(Struct, tag=True, kw_only=True):
    host: str
    task: str
    message: str
    status: int | None = None  # only the controller's stages choose one
    fatal: bool = True  # whether the host dropped out
    unreachable: bool = False


class Claiming(Struct, tag=True):
    """From here on there may be something to restore."""


class Opened(Struct, tag=True):
    bundle: str


class Planned(Struct, tag=True):
    steps: list[tuple[str, float]]  # each one's title and expected seconds


class StepBegan(Struct, tag=True):
    pass


class Sealed(Struct, tag=True):
    report: str


Event = Play | Remark | Failure | Claiming | Opened | Planned | StepBegan | Sealed
DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


def send(event: Event) -> bool:
    """Returns whether anyone listens, which is not so under a plain ansible-playbook."""
    descriptor = os.environ.get(PIPE_VARIABLE)
    if descriptor:
        with open(int(descriptor), "wb", closefd=False) as pipe:
            pipe.write(msgspec.json.encode(event) + b"\n")
    return bool(descriptor)


def say(text: str) -> None:
    if not send(Remark(text)):
        print(printable(text), flush=True)
