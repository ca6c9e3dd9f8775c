"""A run's state, `osmeter_run` in the playbooks. Each step receives it and hands it back."""

from typing import Any, Literal

from msgspec import Struct, field

from osmeter.bundle.manifest import AB
from osmeter.run.variables import Variables

Purpose = Literal["doctor", "provision", "run", "restore"]
NFS_PORT = 2049
REPORT = "report/index.html"  # in a bundle, and the last file to be written


class Holder(Struct, kw_only=True):
    """What a host's lock says about the run that holds it."""

    run_id: str
    who: str
    since: str
    controller: str  # where `pid` has its meaning
    pid: int
    seconds_left: int | None = None


class Benchmark(Struct, kw_only=True):
    """The variables of the role of that name."""

    binary: str
    sha256: str
    dest: str
    plans: dict[str, str] = field(default_factory=dict)
    settings: list[str] = field(default_factory=list)
    link: dict[str, Any] = field(default_factory=dict)
    peers: list[dict[str, Any]] = field(default_factory=list)


class Step(Struct, kw_only=True):
    """One pass of some experiments, interleaved, on every client that still needs them."""

    number: int
    title: str
    file_name: str  # * stands for each experiment
    limit_s: int
    lease_s: int
    uses_server: bool
    plan: str = ""  # its key in Benchmark.plans, if that is not file_name
    time_left: str = ""
    # For a block of an A/B run.
    order: str = ""  # the side of each visit to an experiment
    seconds: float = 0
    fewest_pairs: int = 0  # its share of those that an interval needs
    boots: bool = False


class Host(Struct, kw_only=True):
    """Filled in from the top down, as the steps go by."""

    variables: Variables
    local: bool
    peer: str = ""
    clients: list[str] = field(default_factory=list)
    port: int = 0

    architecture: str = ""
    shares_kernel: bool = False
    become: bool = False
    tune: bool = False
    provision: bool = False
    restore: bool = False
    address: str = ""
    ports_to_try: list[int] = field(default_factory=list)
    udp_ports_to_try: dict[str, int] = field(default_factory=dict)  # by a client's address
    data_parent: str = ""
    data_dir: str = ""
    remote_dir: str = ""
    session: dict[str, Any] = field(default_factory=dict)  # osmeter_host/lock/session.py
    request: dict[str, Any] = field(default_factory=dict)  # osmeter_host/request.py

    change: dict[str, str] = field(default_factory=dict)  # osmeter_host/tasks/change.py
    benchmark: Benchmark | None = None


class Problem(Struct):
    host: str
    text: str
    status: int = 2  # the exit status that it causes: 0 for a warning, 1 if a run only loses rows


class Run(Struct, kw_only=True):
    purpose: Purpose
    roles: list[str]  # those that the tags select
    holder: Holder
    options: Variables
    results_dir: str
    clients: dict[str, str | None]
    hosts: dict[str, Host]
    experiments: list[str]
    tools: list[dict[str, Any]] = field(default_factory=list)
    ab: AB | None = None
    resumes: str | None = None
    needs: list[str] = field(default_factory=list)
    profile: str = ""
    problems: list[Problem] = field(default_factory=list)  # found before anything is changed
    errors: list[Problem] = field(default_factory=list)  # of the controller, after that
    builds: dict[str, dict[str, Any]] = field(default_factory=dict)  # by architecture
    bundle: str | None = None
    steps: list[Step] = field(default_factory=list)


class View(Struct, kw_only=True):
    """What a step sees of Ansible."""

    step: str = ""
    run: Run | None = None
    check_mode: bool = False
    pid: int
    variables: dict[str, dict[str, Any]]  # by host within --limit: osmeter_* and *_result
    undefined: str = ""  # why they could not be worked out

    # For the first step only.
    groups: dict[str, list[str]] = field(default_factory=dict)
    tags: list[str] = field(default_factory=lambda: ["all"])
    skip_tags: list[str] = field(default_factory=list)
    inventory_sources: list[str] = field(default_factory=list)
    ignored_suffixes: list[str] = field(default_factory=list)
    poll_interval_s: float = 1

    def has_failed(self, host: str) -> bool:
        return "osmeter_errors" in self.variables[host]

    def result(self, host: str, name: str) -> dict[str, Any]:
        """What a task registered as NAME_result."""
        return dict(self.variables[host].get(f"{name}_result", {}))
