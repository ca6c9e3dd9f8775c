"""What the playbook tells `osmeter run` as it goes: JSON Lines on the pipe $OSMETER_EVENTS."""

import json
import os

import msgspec
from msgspec import Struct

from osmeter.errors import printable

PIPE_VARIABLE = "OSMETER_EVENTS"


class Event(Struct, tag=True):
    pass


class Activity(Event):
    text: str


class Remark(Event):
    text: str


class Failure(Event):
    text: str  # of one host; the run goes on


class Locking(Event):
    """From here on there may be something to restore."""


class Opened(Event):
    bundle: str


class Planned(Event):
    steps: list[tuple[str, float]]  # each one's title and expected seconds


class StepBegan(Event):
    number: int  # from 1; each client tells of it


class Finished(Event):
    """The bundle is ready to be shown."""


class Failed(Event):
    status: int
    message: str


DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(
    Activity | Remark | Failure | Locking | Opened | Planned | StepBegan | Finished | Failed
)


def send(event: Event) -> bool:
    """Returns whether anyone listens, which is not so under a plain ansible-playbook."""
    if pipe := os.environ.get(PIPE_VARIABLE):
        with open(pipe, "r+b", buffering=0) as stream:  # which, unlike "wb", waits for no reader
            stream.write(msgspec.json.encode(event) + b"\n")
    return bool(pipe)


def say(text: str) -> None:
    """From a step. Without `osmeter run`, the task `osmeter_controller` shows it."""
    if not send(Remark(text)):
        print(json.dumps(printable(text)), flush=True)
