"""Compare the systems of finished studies, from the sentence statistics in their folders."""

import functools
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wordorder.errors import UserError, suggestion
from wordorder.metrics.labels import LABEL, Label
from wordorder.metrics.registry import HEADLINE
from wordorder.metrics.runs import INDEX, digest, list_runs, load_statistics
from wordorder.metrics.scoring import Selection, tested
from wordorder.metrics.summary import Row, Statistics
from wordorder.util.files import PathLike, read_lines, read_table

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Result:
    """One run in a results folder."""

    folder: str
    label: Label
    references: dict[str, str]
    """For each metric, what must be equal for two runs to be compared by it."""
    load: Callable[[], Statistics]

    @functools.cached_property
    def statistics(self) -> Statistics:
        return self.load()

    def shared_metrics(self, other: "Result") -> list[str]:
        return [name for name, key in self.references.items() if other.references.get(name) == key]

    def __str__(self) -> str:
        return f"{self.folder}: {run_name(self.label)}"


def run_name(label: Label) -> str:
    seed = None if label.get("seed") is None else f"seed{label['seed']}"
    return "/".join(filter(None, [label["corpus"], label["system"], label["condition"], seed]))


def scored_labels(folder: PathLike, metric: str) -> list[Label]:
    """List the runs that have the metric in scores.tsv. Others are left from an earlier config."""
    table = Path(folder, "scores.tsv")
    if not table.is_file():
        raise UserError(f"{folder} has no scores.tsv. Name the results folder of a finished study.")
    rows = read_table(table)
    if rows and not {*LABEL, "metric"} <= rows[0].keys():
        raise UserError(f"{table} lacks the columns that wordorder writes. Run the study again.")
    return [
        {key: row[key] or None for key in LABEL}
        | {"seed": int(row["seed"]) if row["seed"] else None}
        for row in rows
        if row["metric"] == metric
    ]


def text_results(folder: PathLike) -> Iterator[Result | None]:
    """Yield the runs that write text, in the order of scores.tsv, or None if files are missing."""

    def key(label: Label) -> tuple[object, ...]:
        return tuple(label[column] for column in LABEL)

    stores = [index.parent for index in sorted(Path(folder).glob(f"statistics/*/*/*/{INDEX}"))]
    indexed = {key(run.label): (run, path) for run, path in list_runs(stores)}
    for label in scored_labels(folder, "bleu"):
        if key(label) in indexed:
            run, path = indexed[key(label)]
            references = dict(run.references)
            # Another tokeniser gives another metric.
            references["sacrebleu"] += re.findall(r"tok:[^|]*", run.signatures["sacrebleu"])[0]
        else:
            path, reference = _unindexed_files(folder, label)
            if not (path.is_file() and reference.is_file()):
                yield None
                continue
            references = dict.fromkeys(HEADLINE, digest([read_lines(reference)]))
        yield Result(str(folder), label, references, functools.partial(load_statistics, path))


def _unindexed_files(folder: PathLike, label: Label) -> tuple[Path, Path]:
    """Return a run's statistics and its reference, where version 0.1 kept them."""
    corpus, split = label["testset"].rsplit("/", 1)
    seed = "" if label["seed"] is None else f"seed{label['seed']}"
    run = (label[key] for key in ("study", "corpus", "target", "system"))
    return (
        Path(folder, "statistics", *run, seed, f"{split}.npz"),
        Path(folder, "corpus", corpus, f"{split}.{label['target']}"),
    )


def compare_results(
    studies: Sequence[Sequence[Result]], baseline: str | None, selection: Selection, resamples: int
) -> list[Row]:
    """Return a row for each run and metric, on the test sets that it shares with the first study.

    A run is tested against the first study's system of the same name, or else against its system
    `baseline`, whose test sets are then the only ones. The first study's runs come first.
    """
    first = studies[0]
    systems = {run.label["system"] for run in first}
    if baseline is not None and baseline not in systems:
        raise UserError(
            f"{first[0].folder} has no system '{baseline}'. {suggestion(baseline, systems)}"
        )
    others = [run for study in studies[1:] for run in study]
    tasks: list[Row] = []
    for run in *first, *others:
        if run in first:
            peers = _peers(run, others or first)
            baselines = _baselines(run, _peers(run, first), baseline) if baseline else []
        else:
            peers = _peers(run, first)
            baselines = _baselines(run, peers, baseline)
        if baseline and not baselines and run.label["system"] != baseline:
            continue
        for metric in run.references:
            if any(metric in run.shared_metrics(peer) for peer in peers):
                comparable = [other for other in baselines if metric in run.shared_metrics(other)]
                tasks.append({**run.label, "metric": metric, "run": run, "baselines": comparable})
    if not tasks:
        raise UserError(
            "The studies share no test set's references, so there is nothing to compare. "
            "Give them the same files under `tests:` and `references:`, and run them again."
        )
    if not any(task["baselines"] for task in tasks):
        logger.warning("No system has a baseline on its test sets. Choose one with --baseline.")
    rows: list[Row] = []
    for task in selection.of(tasks):
        run, theirs = task["run"], {str(rival): rival.statistics for rival in task["baselines"]}
        found = tested(run.statistics, task["metric"], resamples, theirs)
        rows += [{"results": run.folder, **run.label, **row} for row in found]
    return rows


def _peers(run: Result, candidates: Sequence[Result]) -> list[Result]:
    """Return the runs that did the same task on the same references."""
    study = run.label["study"]
    return [c for c in candidates if c.label["study"] == study and run.shared_metrics(c)]


def _baselines(run: Result, peers: Sequence[Result], baseline: str | None) -> list[Result]:
    if run in peers and run.label["system"] == baseline:
        return []
    chosen = [peer for peer in peers if peer.label["system"] == (baseline or run.label["system"])]
    if baseline is None:
        chosen = [peer for peer in chosen if peer.label["condition"] == run.label["condition"]]
    # Names and seeds need not agree, but where some do, those are the runs that are meant.
    for key in "condition", "source", "corpus", "testset", "seed":
        chosen = [peer for peer in chosen if peer.label[key] == run.label[key]] or chosen
    return chosen
