from tests.support.comparing import invented_run
from tools.repeatability import main

ONLY = ["syscall", "task", "net_connect"]  # seven headline rows have figures without a server


def test_shares_count_measured_headline_rows_and_a_miss_fails(tmp_path, capsys):
    scales = [lambda _: 1] * 3 + [lambda row: 2 if row.metric == "syscall" else 1]
    runs = [
        str(invented_run(tmp_path / str(n), s, seed=n, only=ONLY)) for n, s in enumerate(scales)
    ]
    assert main(runs[:2]) == 0
    assert main(runs) == 1
    words = " ".join(capsys.readouterr().out.split())
    assert "differs 1 7.1% (target: at most 2%) reproduced 13 92.9%" in words
    assert "1 of 2 System call" in words
    assert main(runs[:3]) == 2


def test_too_few_reproduced_rows_fail_although_none_differs(tmp_path):
    runs = [invented_run(tmp_path / str(f), lambda _, f=f: f, only=["task"]) for f in (1, 1.1)]
    assert main(list(map(str, runs))) == 1


def test_it_says_how_far_rows_moved_and_whether_intervals_held(tmp_path, capsys):
    runs = [invented_run(tmp_path / str(f), lambda _, f=f: f, only=["task"]) for f in (1, 1.2)]
    main(list(map(str, runs)))
    words = " ".join(capsys.readouterr().out.split())
    assert "The typical row moved 18.2%" in words
    assert "and 0% of them hold 1" in words
    assert " 0% of the runs' own intervals" in words
