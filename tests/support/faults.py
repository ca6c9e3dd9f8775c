"""Causes a fault in a run on the namespace bed, and looks at what is left afterwards."""

from osmeter.bundle.opening import Bundle
from osmeter.derive.verify import verify
from tests.support.beds import benchmarks, traces
from tests.support.redaction import assert_fit_to_publish
from tests.support.runs import osmeter, wait_until


def latest(folder):
    return (folder / "results" / "latest").resolve()


def raw_files(folder):
    return {path.name: path.read_bytes() for path in latest(folder).glob("raw/*/*.jsonl")}


def assert_incomplete_but_whole(folder, finished):
    verify(latest(folder))
    assert not Bundle(latest(folder)).manifest.complete
    assert (latest(folder) / "report" / "index.html").exists()
    assert raw_files(folder).items() >= finished.items()


def assert_clean(bed):
    left = {host.name: traces(host) for host in bed.hosts}
    assert not any(left.values()), left


def command(name, bed, folder, *arguments):
    done = osmeter(name, "-i", bed.folder / "inventory.yml", *arguments, cwd=folder)
    assert_fit_to_publish(folder)
    return done


def freeze_benchmark(host):
    """Holds the run in the step that it is in. Returns the id of the stopped process."""

    def frozen():
        stop = "kill -STOP {0} && sleep 0.1 && ps -o s= {0} || true"
        return [pid for pid in benchmarks(host, "plan")[:1] if "T" in host.run(stop.format(pid))]

    return wait_until(frozen)[0]
