"""A user's folder is checked before it is built, and its bundle stands without it."""

import pytest

import osmeter
from osmeter.bundle.opening import Bundle
from osmeter.catalog.custom_series import budgets
from osmeter.catalog.discovery import experiment_module, runnable, specs, specs_replaced
from osmeter.catalog.series_file import read_requests
from osmeter.catalog.spec_checks import check_rows, check_series
from osmeter.catalog.user_experiments import use_folder
from osmeter.errors import BadInput
from tests.support.comparing import resealed
from tests.support.own_experiments import BUDGET, DERIVE, EVIDENCE, SPEC, own_bundle, own_folder

ROW = SPEC["rows"][0]
PERF = {"tool": "perf", "figure": "ns_per_op"}


def profiles(*series):
    return {"profiles": SPEC["profiles"] | {"quick": {"seconds": 1, "series": list(series)}}}


@pytest.mark.parametrize("name", specs())
def test_osmeters_own_specs_pass_the_checks(name):
    has_derive, has_plan = (bool(experiment_module(name, each)) for each in ("derive", "plan"))
    check_rows(specs()[name], has_derive)
    check_series(specs()[name], has_derive, has_plan)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"titel": "x"}, "unknown field `titel`"),
        ({"rows": []}, "makes no row"),
        ({"rows": [ROW | {"metric": "mine.raed"}]}, "Did you mean 'mine.read'"),
        ({"rows": [ROW | {"evidence": []}]}, "has no evidence"),
        ({"rows": [ROW | {"params": ["clok"]}]}, "Did you mean 'clock'"),
        ({"rows": [ROW | {"evidence": [EVIDENCE | {"when": {"x": 1}}]}]}, "Unknown key"),
        ({"rows": [ROW | {"params": []}]}, "Add the key that tells them apart"),
        ({"rows": [ROW | {"crosscheck": PERF | {"tool": "pref"}}]}, "Did you mean 'perf'"),
        ({"rows": [ROW | {"crosscheck": PERF}]}, "under `tolerances`"),
        ({"rows": [ROW | {"crosscheck": PERF}], "tolerances": {"perf": 0.2}}, "`tool: perf`"),
        (
            {
                "rows": [ROW | {"crosscheck": PERF | {"figure": "__class__"}}],
                "tolerances": {"perf": 1},
            },
            "cannot be a figure",
        ),
        ({"tolerances": {"x": -1}}, "is a share"),
        ({"headline": [{"metric": "mine.read", "label": "x"}]}, "Unknown headline row"),
        ({"bounds": [{"metric": "other", "by": "cycles"}]}, "metric in `bounds`"),
        ({"metrics": SPEC["metrics"] | {"../x": {"title": "x", "unit": "ns"}}}, "needs a name"),
        ({"metrics": {"syscall": {"title": "x", "unit": "ns"}}}, "Call yours mine.syscall"),
        ({"profiles": {"smoke": BUDGET, "quick": BUDGET}}, "lacks the profile full"),
        ({"profiles": SPEC["profiles"] | {"quik": BUDGET}}, "Did you mean 'quick'"),
        (profiles(), "needs a series"),
        (profiles({"clock": True}), "in quotes"),
        (profiles({"clock": "a b"}), "must be a word"),
        (profiles({"clock": "counter", "ms": 0.5}), "a whole number"),
        (profiles({"clock": {"from": 1}}), "A sweep in quick"),
        (profiles({"clock": "counter"}, {"tool": "rm"}), "Unknown tool"),
        (profiles({"clock": "counter", "depth": 3}), 'Add "depth=" to .options'),
        ({"settable": [{"key": "depth", "most": 3}]}, "key in `settable`"),
        ({"settable": [{"key": "clock"}]}, "needs `most` or `choices`"),
        ({"settable": [{"key": "clock", "most": "4kB"}]}, "needs numbers or sizes"),
        ({"files": {"mine.c": "EXPERIMENT(other, .example = 1)"}}, "EXPERIMENT(mine, ...)"),
        ({"name": "syscall"}, "osmeter has an experiment called syscall"),
        ({"name": "My-Test"}, "such as my_test"),
        ({"name": "unparsed", "files": {"derive.py": "def derive(:"}}, 'derive.py", line 1'),
    ],
)
def test_a_slip_in_a_folder_is_named(tmp_path, changes, cause):
    with pytest.raises(BadInput) as refusal:
        use_folder(own_folder(tmp_path, **changes))
    assert cause in str(refusal.value)


def test_new_writes_a_folder_that_passes_and_overwrites_nothing(cli, tmp_path):
    assert cli("new", tmp_path / "a b" / "first").status == 0
    (tmp_path / "a b/first/first.c").write_text(edited := "EXPERIMENT(first, size=4096)")
    again = cli("new", tmp_path / "a b" / "first")
    assert (again.status, (tmp_path / "a b/first/first.c").read_text()) == (2, edited)
    assert cli("new", tmp_path / "timer").status == cli("new", tmp_path / "9 lives").status == 2
    use_folder(tmp_path / "a b")
    assert "first" in runnable()
    with pytest.raises(BadInput, match="holds no experiment"):
        use_folder(tmp_path)


@pytest.fixture
def bundle(binary, tmp_path):
    return own_bundle(binary, tmp_path / "results" / "a", own_folder(tmp_path))


def elsewhere(cli, *arguments):
    """In a process that has seen neither the folder nor the bundle."""
    with specs_replaced():
        return cli(*arguments)


def test_its_bundle_is_shown_verified_reported_compared_and_loaded_without_it(cli, bundle):
    assert "mine" not in specs()
    assert "Ada's row" in elsewhere(cli, "show", bundle).out
    verified = elsewhere(cli, "verify", bundle).words
    assert "The tables follow from the raw data. mine is a user's own experiment" in verified
    assert elsewhere(cli, "report", bundle).status == 0
    page = (bundle / "report/index.html").read_text()
    assert "&lt;b&gt;cellar" in page
    assert Bundle(bundle).manifest.user_experiments["mine"].sha256 in page
    row = elsewhere(cli, "compare", bundle, bundle, "--json").row("mine.read", clock="counter")
    assert (row["label"], row["headline"], row["ratio"]) == ("Ada's row", True, 1)
    assert row["low"] is not None
    assert "Ada's row" in elsewhere(cli, "history", bundle.parent, "--json").out
    assert {row["clock"] for row in osmeter.load(bundle).summary} == {"counter", "monotonic"}


def test_a_forged_figure_is_found_without_the_folder(cli, bundle):
    with resealed(bundle) as opened:
        opened.summary[0].value /= 2
    assert "does not follow from the raw data" in cli("verify", bundle).err


def test_redacting_takes_its_prose_out_and_leaves_it_usable(cli, bundle, tmp_path):
    assert cli("pack", bundle, "-o", tmp_path / "b.tar.gz", "--redact").status == 0
    manifest = str(osmeter.load(tmp_path / "b.tar.gz").manifest)
    assert "Ada" not in manifest
    assert "cellar" not in manifest
    assert "The tables follow" in elsewhere(cli, "verify", tmp_path / "b.tar.gz").out


@pytest.mark.parametrize(
    "change", [{"from_a_later_release": 1}, {"metrics": {"syscall": {"title": "x", "unit": "B"}}}]
)
def test_a_recorded_spec_that_cannot_be_used_leaves_bare_rows(cli, bundle, change):
    with resealed(bundle) as opened:
        opened.manifest.user_experiments["mine"].spec |= change
    assert "mine.read clock=counter" in cli("show", bundle).out
    assert "were not derived again" in cli("verify", bundle).words
    assert cli("report", bundle, "--format", "md").status == 0
    assert "mine" not in specs()


def test_rows_of_a_derive_py_are_derived_again_only_with_that_very_folder(cli, binary, tmp_path):
    folder = own_folder(tmp_path, "doubled", {"derive.py": DERIVE}, rows=[])
    bundle = own_bundle(binary, tmp_path / "bundle", folder)
    assert "were not derived again" in elsewhere(cli, "verify", bundle).words
    assert "Ada's row" in elsewhere(cli, "show", bundle).out
    assert "The tables follow" in elsewhere(cli, "verify", bundle, "--experiments", folder).out
    (folder / "derive.py").write_text(DERIVE.replace("2 *", "3 *"))
    assert "not derived again" in elsewhere(cli, "verify", bundle, "--experiments", folder).words


def test_a_bundle_never_makes_its_experiment_runnable(cli, bundle):
    cli("show", bundle)
    assert ("mine" in specs(), "mine" in runnable()) == (True, False)
    done = cli("reproduce", bundle, "--dry-run")
    assert (done.status, "whose code is not in it" in done.err) == (2, True)


def test_a_users_key_can_be_set_as_far_as_its_spec_allows(tmp_path):
    files = {"mine.c": 'EXPERIMENT(mine, .example = "clock=counter delay_ms=1 depth=1")'}
    settable = [{"key": "delay_ms", "most": 9}]
    series = profiles({"clock": "counter", "delay_ms": 1, "depth": 1})
    use_folder(own_folder(tmp_path, files=files, settable=settable, **series))
    found = budgets(read_requests({"mine": {"delay_ms": [2, 3]}}), "quick")["mine"].series
    assert [(s["delay_ms"], s["changed"]) for s in found] == [(2, "delay_ms"), (3, "delay_ms")]
    with pytest.raises(BadInput, match="add depth to `settable`"):
        budgets(read_requests({"mine": {"depth": 2}}), "quick")
