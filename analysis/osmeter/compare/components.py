"""The parts of a machine on which a row's figure depends."""

from typing import Literal

from osmeter.catalog.discovery import spec_of
from osmeter.params import Params

Component = Literal["cpu", "kernel", "memory", "disk", "link"]

ROWS_OF: dict[Component, str] = {
    "cpu": "any row",
    "kernel": "rows that enter the kernel",
    "memory": "memory rows and the file cache",
    "disk": "rows that read the disk",
    "link": "remote rows",
}


def components_of(metric: str, params: Params) -> set[Component]:
    spec = spec_of(metric, params)
    if spec is None:
        return {"cpu"}
    uses: dict[Component, bool] = {
        "cpu": True,
        "kernel": spec.enters_kernel,
        "memory": spec.section == "memory" or spec.metrics[metric].unit == "B",
        "disk": "data_dir" in spec.needs
        and params.get("kind") != "minor"
        and params.get("server_cache") != "warm"
        and spec.metrics[metric].unit != "B",
        "link": "peer" in spec.needs and params.get("path") != "loopback",
    }
    return {part for part, used in uses.items() if used}
