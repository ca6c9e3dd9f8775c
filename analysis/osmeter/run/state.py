"""A run's state. Each stage receives it from the playbook and hands it back; the roles read it."""

from typing import Any, Literal

from msgspec import Struct, field

from osmeter.run.events import Failure
from osmeter.run.variables import Variables

Purpose = Literal["run", "doctor", "restore"]
NFS_PORT = 2049


class Holder(Struct, kw_only=True):
    """What a host's lock says about the run that holds it."""

    run_id: str
    who: str
    since: str
    controller: str  # where `pid` has its meaning
    pid: int
    seconds_left: int | None = None


class Session(Struct, kw_only=True):
    """All that a host needs in order to clean up after the run by itself."""

    lock_name: str
    holder: Holder
    evicts: str | None  # the id of a dead run that has the lock
    boot_id: str
    runs_controller: bool
    provisioned: bool  # whether the run may change settings there
    keep_tuned: bool
    folder: str
    data_parent: str
    private_dirs: list[str]


class Link(Struct, kw_only=True):
    server: str
    peer_address: str
    port: int
    address: str


class Peer(Struct, kw_only=True):
    client: str
    port: int
    arguments: list[str]


class Work(Struct, kw_only=True):
    title: str
    file_name: str
    plan: str
    limit_s: int
    uses_server: bool


class Step(Struct, kw_only=True):
    """One piece, on every client that still needs it."""

    title: str
    file_name: str
    lease_s: int


class Host(Struct, kw_only=True):
    """Filled in from the top down, as the stages go by."""

    variables: Variables
    local: bool
    peer: str = ""
    clients: list[str] = field(default_factory=list)
    port: int = 0

    architecture: str = ""
    is_controller: bool = False
    shares_kernel: bool = False
    privileged: bool = False
    tune: bool = False
    reboot: bool = False
    address: str = ""
    peer_address: str = ""
    ports_to_try: list[int] = field(default_factory=list)
    data_parent: str = ""
    data_dir: str = ""
    remote_dir: str = ""
    session: Session | None = None

    raw_dir: str = ""
    settings: list[str] = field(default_factory=list)
    link: Link | None = None
    peers: list[Peer] = field(default_factory=list)
    pieces: dict[str, Work] = field(default_factory=dict)


class Problem(Struct):
    """Found before anything is changed."""

    host: str
    text: str
    status: int = 2  # the exit status that it causes: 0 for a warning, 1 if a run only loses rows


class Run(Struct, kw_only=True):
    id: str
    purpose: Purpose
    lock_name: str
    holder: Holder
    options: Variables
    results_dir: str
    resumes: str | None = None
    clients: dict[str, str | None]
    hosts: dict[str, Host]
    experiments: list[str]
    needs: list[str]
    tools: list[str]
    profile: str = ""
    problems: list[Problem] = field(default_factory=list)
    provision_lease_s: int = 0
    builds: dict[str, dict[str, Any]] = field(default_factory=dict)  # by architecture
    bundle: str | None = None
    working: list[str] = field(default_factory=list)  # the hosts that take part in measuring
    steps: list[Step] = field(default_factory=list)


class View(Struct, kw_only=True):
    """What a stage sees of Ansible."""

    run: Run | None = None
    purpose: Purpose | None = None
    check_mode: bool = False
    playbook_pid: int
    groups: dict[str, list[str]]
    variables: dict[str, dict[str, Any]]  # by host: its osmeter_* variables, facts and results
    inventory_sources: list[str] = field(default_factory=list)
    ignored_suffixes: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    def dropped_out(self, host: str) -> bool:
        return any(failure.fatal and failure.host == host for failure in self.failures)
