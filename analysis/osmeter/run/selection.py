"""Which experiments a run takes, and with which series, by its variables."""

from collections.abc import Mapping

from osmeter.catalog.custom_series import budgets
from osmeter.catalog.discovery import runnable, user_folders
from osmeter.catalog.plan import select_experiments
from osmeter.catalog.series_file import requests_for
from osmeter.errors import BadInput
from osmeter.run.variables import PREFIX, Variables


def chosen_experiments(options: Variables) -> list[str]:
    """Naming a series or a folder is asking for those experiments, besides any suite."""
    if options.only:
        return options.only
    named = {*(options.series or ()), *(user_folders() if options.experiments else ())}
    if options.suite or not named.intersection(runnable()):
        named.update(select_experiments([], options.suite or "course"))
    return [name for name in runnable() if name in named]


def settle_series(options: Variables, experiments: list[str]) -> None:
    """Leaves each experiment's own request. Raises BadInput for one that cannot be run."""
    if options.series is None:
        return
    if options.ab:
        raise BadInput(f"An A/B run chooses its own series and rounds. Leave out {PREFIX}series.")
    options.series = requests_for(experiments, options.series)
    budgets(options.series, options.profile or "full")  # the default is not known yet


def for_restoring(given: Mapping[str, object]) -> dict[str, object]:
    """Without what names the user's files: a slip in them must not keep a host from coming back."""
    names = ("series", "experiments", "only") if given.get(f"{PREFIX}experiments") else ("series",)
    return {key: value for key, value in given.items() if key not in [PREFIX + n for n in names]}
