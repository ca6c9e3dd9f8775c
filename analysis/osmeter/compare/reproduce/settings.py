"""All that is taken from a bundle to run it again: five parameters, each of a closed kind.

The series are fitted to your hosts anew from this osmeter's specs, and what `--series` asked for is
held against those specs as a file is. So no other text reaches Ansible, a host or the benchmark.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from osmeter.bundle.manifest import Manifest, Request
from osmeter.catalog.custom_series import budgets
from osmeter.catalog.discovery import runnable, user_folders
from osmeter.catalog.plan import select_experiments
from osmeter.catalog.series_file import read_requests
from osmeter.errors import BadInput
from osmeter.run.launch import RunRequest
from osmeter.run.variables import read_variables
from osmeter.units import format_size

MAX_CACHE_LIMIT_BYTES = 1 << 40
_LONGEST_NAME = 40


@dataclass(frozen=True)
class RunSettings:
    profile: str
    experiments: list[str]
    seed: int
    cache_limit_bytes: int | None
    series: dict[str, Request]

    def applied_to(self, request: RunRequest) -> RunRequest:
        """The hosts, folders and variables stay the user's, whose own cache limit wins."""
        limit = {"osmeter_cache_limit": self.cache_limit_bytes} if self.cache_limit_bytes else {}
        series = {"osmeter_series": msgspec.to_builtins(self.series)} if self.series else {}
        return replace(
            request,
            profile=self.profile,
            only=self.experiments,
            seed=self.seed,
            extra_vars={**limit, **series, **request.extra_vars},
        )


def settings_of(
    manifest: Manifest, only: Sequence[str] = (), suite: str | None = None
) -> RunSettings:
    """Raises BadInput unless each parameter is one that `osmeter run` would accept."""
    limit = manifest.parameters.cache_limit_bytes
    given = {"profile": manifest.profile or "?", "seed": manifest.seed, "cache_limit": limit}
    try:
        checked = read_variables({f"osmeter_{name}": value for name, value in given.items()})
        if limit and limit > MAX_CACHE_LIMIT_BYTES:
            raise BadInput(f"Its cache limit is over {format_size(MAX_CACHE_LIMIT_BYTES)}.")
    except BadInput as error:
        raise BadInput(f"The bundle's parameters cannot be run. {error}") from None
    chosen = read_variables({"osmeter_only": list(only) or None, "osmeter_suite": suite})
    experiments = _experiments(manifest, chosen.only or _of_suite(manifest, chosen.suite))
    series = _series(manifest, experiments)
    return RunSettings(manifest.profile, experiments, manifest.seed, checked.cache_limit, series)


def _series(manifest: Manifest, experiments: list[str]) -> dict[str, Request]:
    theirs = {n: each for n, each in manifest.parameters.requested.items() if n in experiments}
    try:
        requests = read_requests(msgspec.to_builtins(theirs)) if theirs else {}
        budgets(requests, manifest.profile)
    except BadInput as error:
        raise BadInput(f"The bundle's parameters cannot be run. {error}") from None
    return requests


def _of_suite(manifest: Manifest, suite: str | None) -> list[str] | None:
    if suite is None or suite == "all":
        return None
    names = [n for n in select_experiments([], suite) if n in manifest.parameters.experiments]
    if not names:
        raise BadInput(f"The bundle ran no experiment of the suite {suite}. Leave out --suite.")
    return names


def _experiments(manifest: Manifest, only: list[str] | None) -> list[str]:
    theirs = manifest.parameters.experiments
    own = manifest.user_experiments
    # One of osmeter's and one of a user's may have the same name, in different releases.
    known = [n for n in runnable() if n in theirs and (n in own) == (n in user_folders())]
    if absent := [name for name in only or [] if name not in known]:
        raise BadInput(
            f"The bundle did not run {', '.join(absent)}, so there is nothing to compare with. "
            f"It has {', '.join(known) or 'no experiment'}."
        )
    unknown = [name for name in theirs if name not in known]
    if unknown and not only and unknown[0] in own:
        raise BadInput(
            f"The bundle ran '{unknown[0][:_LONGEST_NAME]}', an experiment of their own, whose "
            "code is not in it. Ask for its folder, read it, and name it with --experiments. "
            "Or name the others with --only or --suite."
        )
    if unknown and not only:
        raise BadInput(
            f"The bundle ran '{unknown[0][:_LONGEST_NAME]}', an experiment that this osmeter does "
            "not have. Upgrade it, or name the others with --only."
        )
    if not known:
        raise BadInput("The bundle names no experiment, so there is nothing to run.")
    return only or known
