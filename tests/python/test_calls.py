"""Reports, warnings, errors, progress and cancellation, on both back ends."""

import dataclasses
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import isoclass
from isoclass import _progress
from tests.python.tables import blobs, mixed, slow_job


def test_the_report_says_what_the_cli_says(cli, where):
    pq.write_table(mixed(), cli.folder / "in.parquet")
    steps = "smote(k_neighbors=500),enn"
    wanted = cli.report("in.parquet", "out.parquet", "--steps", steps)
    with pytest.warns(isoclass.IsoclassWarning) as caught:
        report = isoclass.resample(mixed(), label="label", steps=steps, server=where).report
    for name in ("classes", "counts_before", "priors_after", "kept_rows", "added_rows"):
        assert getattr(report, name) == wanted[name]
    for name in ("columns", "warnings"):
        assert [dataclasses.asdict(entry) for entry in getattr(report, name)] == wanted[name]
    assert [step.counts_after for step in report.steps] == [
        step["counts_after"] for step in wanted["steps"]
    ]
    assert [warning.message for warning in caught] == report.warnings
    assert caught[0].filename == __file__


def test_the_report_shows_user_text_as_text():
    X, y = blobs((1200, 30))
    table = pa.table({"<b>": X[:, 0], "label": np.array(["<script>", "\x1b[2J"])[y]})
    result = isoclass.resample(table, label="label")
    assert repr(result).splitlines()[:-1] == [
        "Columns",
        "  label        label",
        "  numeric      <b>",
        "Rows",
        "  class      input  after smote           share",
        "  '\\x1b[2J'     30        1,200   2.4% -> 50.0%",
        "  <script>   1,200        1,200  97.6% -> 50.0%",
        "  (all)      1,230        2,400",
    ]
    page = result._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<b>" not in page


def test_an_integer_that_looks_like_an_id_is_a_warning_or_an_error(where):
    table = {"serial": np.arange(2000), "late_repeat": np.arange(2000) % 1999}
    table = pa.table(table | {"label": np.arange(2000) % 10 == 0})
    with pytest.warns(isoclass.IsoclassWarning, match="'serial'.*id_like_feature") as caught:
        result = isoclass.resample(table, label="label", server=where)
    assert len(caught) == 1
    assert pickle.loads(pickle.dumps(result)).report == result.report
    with pytest.raises(isoclass.StrictWarningError, match="'serial'"):
        isoclass.resample(table, label="label", strict=True, server=where)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "lable"}, "no column is named 'lable'.*'label'"),
        ({"label": None}, "either label"),
        ({"label": "wide"}, "a class is a whole number"),
        ({"label": "channel"}, "is null"),
        ({"steps": "smoot"}, "'smoot'.*'smote'"),
        ({"steps": ["smote"]}, "steps must be text"),
        ({"seed": -1}, "seed must be an integer"),
        ({"scale": "minmax"}, "scale must be"),
        ({"features": ["tags"]}, "'tags' has a type that cannot be a feature"),
        ({"table": mixed().slice(0, 0)}, "no rows"),
        ({"table": {"label": [1]}}, "not a dict"),
        ({"threads": 0}, "threads"),
        ({"label": None, "y": [0, 1]}, "X has 400 rows, but y has 2"),
        ({"label": None, "y": "label"}, "use label="),
        ({"table": np.ones(3), "label": None, "y": [0, 1, 1]}, r"shape is \(3,\)"),
        ({"table": np.ma.masked_equal(np.eye(2), 0), "label": 0}, "masked"),
    ],
)
def test_bad_input_is_named(where, options, message):
    with pytest.raises(isoclass.InvalidArgumentError, match=message) as caught:
        isoclass.resample(**{"table": mixed(), "label": "label", "server": where} | options)
    assert pickle.loads(pickle.dumps(caught.value)).code == "INVALID_ARGUMENT"


def test_a_result_beyond_memory_is_refused():
    X, y = blobs(columns=5000)
    with pytest.raises(isoclass.TooLargeError, match="no room for the result"):
        isoclass.resample(X, y, steps="random_over(sampling_strategy={1:2e9})")


def test_a_failed_allocation_is_a_typed_error(where, monkeypatch):
    def refuse(*_):
        raise MemoryError("as arranged")

    monkeypatch.setattr("isoclass._tables.numpy.Matrix.reserve", refuse)
    with pytest.raises(isoclass.TooLargeError, match="as arranged"):
        isoclass.resample(*blobs(), server=where)


def test_the_environment_can_name_the_server(server, monkeypatch):
    series = 'isoclass_calls_total{code="OK",rpc="Resample"}'
    before = server.metrics()[series]
    monkeypatch.setenv("ISOCLASS_SERVER", server.address)
    isoclass.resample(*blobs())
    assert server.metrics()[series] == before + 1


def test_the_thread_count_makes_no_difference():
    X, y = blobs((5000, 500))
    one, all_ = (isoclass.resample(X, y, steps="smote_enn", threads=n).data for n in (1, None))
    assert np.array_equal(one[0], all_[0])


def test_a_timeout_stops_a_job(where):
    with pytest.raises(isoclass.DeadlineExceededError):
        isoclass.resample(**slow_job(), server=where, timeout=0.3)


def test_ctrl_c_stops_a_job(where):
    def interrupt(progress):
        if progress.stage == "smote" and not pressed.is_set():
            pressed.set()
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()

    pressed = threading.Event()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        isoclass.resample(**slow_job(), server=where, progress=interrupt)
    signal.signal(signal.SIGINT, previous)
    assert len(isoclass.resample(*blobs(), server=where).lineage) == 400


def test_an_error_in_a_listener_stops_a_job(where):
    with pytest.raises(ZeroDivisionError):
        isoclass.resample(**slow_job(), server=where, progress=lambda _: 1 / 0)


def test_progress_is_one_line_that_goes_away(server, capsys, monkeypatch):
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    isoclass.resample(*blobs(), server=server.address)
    assert capsys.readouterr().err == ""
    isoclass.resample(*blobs(), server=server.address, progress=True)
    *shown, blank, rest = capsys.readouterr().err.split("\r")
    assert shown[:2] == ["", "isoclass: sending 0%"]
    assert blank.isspace()
    assert rest == ""


def test_running_in_process_imports_only_what_it_needs():
    script = "import sys, numpy, isoclass; isoclass.resample(numpy.eye(12), [0, 1] * 6)\n"
    script += "print({'grpc', 'polars', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
