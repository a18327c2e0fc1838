"""Gather what the stages recorded about the data and the models into TSV files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wordorder.metrics.labels import LABEL, Label
from wordorder.util.files import PathLike, checksum, read_json, read_table, write_table

REASONS = ["empty", "too_long", "duplicate", "overlap", "no_move"]
_SPLITS = ["train", "dev", "test", "external-dev", "external-test"]
_MODEL = [*(column for column in LABEL if column != "testset"), "kind"]


def _counts(stats: Mapping[str, Any]) -> dict[str, Any]:
    sizes = {split: size["sentences"] or None for split, size in stats.get("splits", {}).items()}
    kept = {key: stats.get(key) for key in ("read", "kept", "overlap_kept", "instances")}
    return kept | stats["dropped"] | sizes


def describe_corpora(files: Sequence[PathLike], labels: Sequence[Label], output: PathLike) -> None:
    rows = ({**label, **_counts(read_json(f))} for f, label in zip(files, labels, strict=True))
    columns = ["corpus", "text", "read", *REASONS, "kept", *_SPLITS, "instances", "overlap_kept"]
    write_table(output, columns, rows)


def describe_il(files: Sequence[PathLike], labels: Sequence[Label], output: PathLike) -> None:
    rows = ({**label, **read_json(f)} for f, label in zip(files, labels, strict=True))
    columns = ["corpus", "language", "split", "sentences", "words", "unlinked", "tied", "monotone"]
    write_table(output, columns, rows)


def describe_inputs(files: Sequence[str], output: PathLike) -> None:
    rows = ({"file": f, "bytes": os.path.getsize(f), "sha256": checksum(f)} for f in files)
    write_table(output, ["file", "bytes", "sha256"], rows)


def describe_models(
    folders: Sequence[PathLike], labels: Sequence[Label], models: PathLike, training: PathLike
) -> None:
    """Write a row for each model, and one for each of its validations."""
    facts = ["parameters", "best_step", "last_step"]
    measures = ["step", "tokens", "seconds", "loss", "dev_loss", "dev_accuracy"]

    def described() -> Iterator[tuple[dict[str, Any], list[dict[str, Any]]]]:
        for folder, label in zip(folders, labels, strict=True):
            model = read_json(Path(folder, "model.json"))
            history = read_table(Path(folder, "training.tsv"))
            name = {key: {**label, **model}[key] for key in _MODEL}
            seconds, tokens = (float(history[-1][key]) for key in ("seconds", "tokens"))
            summary = name | {key: model.get(key) for key in facts}
            summary |= {"seconds": round(seconds), "tokens_per_second": round(tokens / seconds)}
            summary["still_improving"] = "yes" if model["best_step"] == model["last_step"] else "no"
            yield summary, [name | row for row in history]

    rows = list(described())
    columns = [*_MODEL, *facts, "seconds", "tokens_per_second", "still_improving"]
    write_table(models, columns, (summary for summary, _ in rows))
    write_table(training, [*_MODEL, *measures], (row for _, curve in rows for row in curve))
