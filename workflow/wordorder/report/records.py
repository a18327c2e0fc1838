"""Gather what the stages recorded about the data and the models into TSV files."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wordorder.metrics.labels import LABEL, Label
from wordorder.report.results import write_sheet
from wordorder.util.files import PathLike, checksum, read_json, read_table

_REASONS = ["empty", "too_long", "duplicate", "overlap", "no_move"]
_SPLITS = ["train", "dev", "test", "external-dev", "external-test"]
_NOTED = ["instances", "overlap_kept", "in_training"]
_MODEL = [*(column for column in LABEL if column != "testset"), "kind"]


def _counts(stats: Mapping[str, Any]) -> dict[str, Any]:
    sizes = {split: size["sentences"] or None for split, size in stats.get("splits", {}).items()}
    return {key: stats.get(key) for key in ("read", "kept", *_NOTED)} | stats["dropped"] | sizes


def describe_counts(
    corpus_labels: Mapping[str, Label], il_labels: Mapping[str, Label], corpus: Path, il: Path
) -> None:
    """Write a row for each file of line counts, which starts with that file's label."""
    records = {path: read_json(path) for path in corpus_labels}
    reasons = dict.fromkeys([*_REASONS, *(key for s in records.values() for key in s["dropped"])])
    rows = ({**corpus_labels[path], **_counts(stats)} for path, stats in records.items())
    write_sheet(corpus, ["corpus", "text", "read", *reasons, "kept", *_SPLITS, *_NOTED], rows)
    columns = ["corpus", "language", "split", "sentences", "words", "unlinked", "tied", "monotone"]
    write_sheet(il, columns, ({**label, **read_json(path)} for path, label in il_labels.items()))


def describe_inputs(input_files: Sequence[str], inputs: PathLike) -> None:
    rows = ({"file": f, "bytes": os.path.getsize(f), "sha256": checksum(f)} for f in input_files)
    write_sheet(inputs, ["file", "bytes", "sha256"], rows)


def describe_models(
    folders: Sequence[PathLike], labels: Sequence[Label], models: PathLike, training: PathLike
) -> None:
    """Write a row for each model, and one for each of its validations."""
    facts = ["parameters", "best_step", "last_step"]
    measures = ["step", "tokens", "seconds", "loss", "dev_loss", "dev_accuracy"]
    summaries, validations = [], []
    for folder, label in zip(folders, labels, strict=True):
        model = read_json(Path(folder, "model.json"))
        history = read_table(Path(folder, "training.tsv"))
        name = {**label, "kind": model["kind"]}
        seconds, tokens = (float(history[-1][key]) for key in ("seconds", "tokens"))
        summary = name | {key: model.get(key) for key in facts}
        summary |= {"seconds": round(seconds), "tokens_per_second": round(tokens / seconds)}
        summary["still_improving"] = "yes" if model["best_step"] == model["last_step"] else "no"
        summaries.append(summary)
        validations += [name | row for row in history]
    columns = [*_MODEL, *facts, "seconds", "tokens_per_second", "still_improving"]
    write_sheet(models, columns, summaries)
    write_sheet(training, [*_MODEL, *measures], validations)
