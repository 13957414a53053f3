"""isoclass.tune, and its result."""

import html
import os
import textwrap
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from isoclass import _engine
from isoclass._backends import backend_for
from isoclass._backends.base import Scale, TuneJob, Watch
from isoclass._backends.server import Server
from isoclass._engine import Names
from isoclass._progress import Listener, listening
from isoclass._text_table import aligned, html_row
from isoclass.errors import InvalidArgumentError, IsoclassWarning
from isoclass.report import ColumnReport


@dataclass(frozen=True)
class Entry:
    """One way to train and to decide, as the held-out rows judged it."""

    name: str
    # "none" for a baseline.
    steps: str
    # Whether the model had class_weight="balanced".
    class_weights: bool
    # If so, each row was judged by a threshold that was chosen without its fold.
    tuned_threshold: bool
    # For a model that is trained this way on all the rows. None among more than two classes.
    threshold: float | None
    # The mean and standard deviation of `scores`, the metric on each split that it lasted for.
    score: float
    spread: float
    scores: list[float]
    # Means over those splits, at its threshold.
    precision: float
    recall: float
    # What its steps warned of in any split.
    warning_codes: list[str]


@dataclass(frozen=True, repr=False)
class Tuning:
    """What `tune` found.

    Attributes:
        steps: What to give `resample`; "none" leaves the table as it is. They are the winner's,
            unless it has class weights; then they are the best without.
        threshold: After those steps, predict `positive` from this probability up. None among more
            than two classes.
        verdict: The result in a few plain sentences.
        finding: How the best pipeline did against the best baseline.
        lead: By how much it did better.
        noise: The lead that chance exceeds one time in 40.
        leaderboard: Those that lasted longest come first, and among them the best.
            `pandas.DataFrame(leaderboard)` makes a table of it.
        winner: Not always the first: a lead that is too slight to trust goes to the baseline.
    """

    steps: str
    threshold: float | None
    verdict: str
    finding: Literal["baseline_wins", "within_noise", "resampling_wins"]
    lead: float
    noise: float
    leaderboard: list[Entry]
    winner: Entry
    metric: str
    model: str
    validation: str
    positive: str | None
    columns: tuple[ColumnReport, ...]
    warnings: list[IsoclassWarning]
    seconds: float

    def __repr__(self) -> str:
        notes = (textwrap.fill(note, 100, break_long_words=False) for note in self._notes())
        return "\n".join([*aligned(self._rows()), *notes])

    def _repr_html_(self) -> str:
        titles, *entries = self._rows()
        rows = [html_row(titles, "th", "right"), *(html_row(row, "td", "right") for row in entries)]
        notes = (f"<p>{html.escape(note)}</p>" for note in self._notes())
        return "".join(["<table>", *rows, "</table>", *notes])

    def _rows(self) -> list[list[str]]:
        """Of those that lasted to the end."""
        rows = [["candidate", self.metric, "spread", "precision", "recall", "threshold"]]
        for entry in self.leaderboard:
            if len(entry.scores) == len(self.winner.scores):
                means = (entry.score, entry.spread, entry.precision, entry.recall)
                threshold = "" if entry.threshold is None else f"{entry.threshold:.3g}"
                rows.append([entry.name, *(f"{mean:.3f}" for mean in means), threshold])
        return rows

    def _notes(self) -> list[str]:
        return [
            f"Model {self.model}; {self.validation}. {self.verdict}",
            f"steps={self.steps!r}, threshold={self.threshold!r}",
            *(f"warning: {warning}" for warning in self.warnings),
        ]


def tune(
    table: Any,
    y: Any = None,
    *,
    label: Hashable | None = None,
    metric: str = "f1",
    model: str = "logistic",
    pipelines: str | Iterable[str] = (),
    trials: int | None = None,
    seconds: float | None = None,
    folds: int = 5,
    repeats: int | None = None,
    group: Hashable | None = None,
    time: Hashable | None = None,
    positive: object = None,
    report: str | os.PathLike[str] | None = None,
    seed: int = 0,
    server: str | Server | None = None,
    scale: Scale = "standard",
    features: Names = (),
    carry: Names = (),
    categorical: Names = (),
    timeout: float | None = None,
    threads: int | None = None,
    progress: bool | Listener | None = None,
) -> Tuning:
    """Finds out by cross-validation whether to resample a table, how, and how much.

    No resampling and class weights always compete, with and without a tuned threshold. The
    arguments that are not listed here are those of `resample`.

    Args:
        metric: "f1", "precision", "recall", "g_mean", "balanced_accuracy", "kappa", "max_f1",
            "roc_auc", "pr_auc" or "brier".
        model: "logistic", "knn" or "trees": the one that is most like yours.
        pipelines: Steps to compare, instead of searching.
        trials: The most pipelines that a search tries. By default 32, or with `seconds` all.
        seconds: A budget in time. The result then depends on the machine's speed.
        folds: Of cross-validation.
        repeats: Of stratified folds. By default from 1 to 5: the smaller the minority, the more.
        group: A column, each of whose values stays within one fold.
        time: A column that orders the rows, so that each fold is tested after the rows before it.
        positive: The label of the class that matters, of two. By default the smaller.
        report: Where to write an HTML page of the result.

    Raises:
        IsoclassError: One of its subclasses.
    """
    if group is not None and time is not None:
        raise InvalidArgumentError("folds are by group or forward in time, not both")
    if report is not None and not Path(report).parent.is_dir():
        raise InvalidArgumentError(f"report: there is no folder {Path(report).parent}")
    job = TuneJob(
        metric=metric,
        model=model,
        pipelines=[pipelines] if isinstance(pipelines, str) else list(pipelines),
        trials=trials,
        seconds=seconds,
        folds=folds,
        repeats=repeats,
        forward_in_time=time is not None,
        positive=None if positive is None else str(positive),
        seed=seed,
        scale=scale,
    )
    with listening(progress) as listener:
        backend = backend_for(server, Watch(listener, timeout), threads)
        by = time if job.forward_in_time else group
        frame, options = _engine.described(table, y, label, by, features, carry, categorical)
        prepared = _engine.with_chosen_roles(frame, options, False, backend)
        fields = backend.tune(list(prepared.columns.values()), job, page=report is not None)
    page = fields.pop("page")
    if report is not None:
        Path(report).write_text(page, encoding="utf-8")
    fields["leaderboard"] = [Entry(**entry) for entry in fields["leaderboard"]]
    fields["winner"] = fields["leaderboard"][fields["winner"]]
    fields["warnings"] += prepared.warnings
    _engine.warn_about(fields["warnings"])
    return Tuning(**fields, columns=prepared.column_reports())
