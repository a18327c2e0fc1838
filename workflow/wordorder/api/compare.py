"""`wordorder.compare`, which joins the scores of text and of WRD."""

import functools
import logging
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from wordorder.config.sections import Study, folder_name
from wordorder.config.systems import CHANCE
from wordorder.errors import UserError
from wordorder.metrics import scoring
from wordorder.metrics.between_studies import Result, compare_results, scored_labels, text_results
from wordorder.metrics.labels import FOUND
from wordorder.metrics.runs import digest
from wordorder.metrics.summary import Row, Statistics
from wordorder.probe.summary import TestSet
from wordorder.text.normalise import as_lines
from wordorder.util.files import PathLike, read_together

logger = logging.getLogger(__name__)

_USAGE = (
    "Give a reference and two or more systems' outputs, or two or more results folders, "
    "or one folder and --baseline."
)


def compare(
    *inputs: Any,
    language: str | None = None,
    more_references: Sequence[PathLike] = (),
    baseline: str | None = None,
    resamples: int = Study.resamples,
    encoding: str | None = None,
    column: str | None = None,
    metrics: Collection[str] = (),
    systems: Collection[str] = (),
) -> list[Row]:
    """Give scores their 95% intervals, and test them against a baseline in pairs.

    Args:
        inputs: The references, the baseline's output, and further outputs: all as files, or all as
            lists like `score`'s. Or results folders, of which the first holds the baselines.
        language: The code of the language, if the sentences are raw. It adds `sacrebleu`.
        more_references: Further files of references, beside files.
        baseline: The first folder's system to test against, in place of each system's namesake.
        encoding: That of the files, if it is not UTF-8.
        column: The field to read from a table or from JSON Lines, where there is a choice.
        metrics, systems: Keep only these.

    Returns:
        A row for each system and metric, with `system metric value low high n`, and its test in
        `baseline delta delta_low delta_high p p_sacrebleu`, which are None for a baseline.
    """
    selection = scoring.Selection(systems, metrics)
    scoring.check_resamples(resamples)
    paths = [item for item in inputs if isinstance(item, str | os.PathLike)]
    if any(map(os.path.isdir, paths)):
        if len(paths) < max(len(inputs), 1 if baseline else 2):
            raise UserError(_USAGE)
        if language or more_references or encoding:
            raise UserError("Results folders take no language, further reference or encoding.")
        return compare_results(list(map(_results, paths)), baseline, selection, resamples)
    if missing := [path for path in paths if not os.path.exists(path)]:
        raise UserError(f"There is no file or folder {missing[0]}.")
    if len(inputs) < 3:
        raise UserError(_USAGE)
    if baseline:
        raise UserError("--baseline is for results folders. Among outputs, put the baseline first.")
    if len(paths) == len(inputs):
        texts = scoring.read_texts(
            [*more_references, paths[0]], paths[1:], encoding, language, column
        )
        references, outputs = texts[: len(more_references) + 1], texts[len(more_references) + 1 :]
    elif paths or more_references:
        raise UserError("Give the references and outputs all as files, or all as lists.")
    else:
        references = scoring.named_references(inputs[0])
        outputs = [
            scoring.Named(f"system {number}", as_lines(lines, f"hypotheses of system {number}"))
            for number, lines in enumerate(inputs[1:], 1)
        ]
    return selection.of(scoring.compare_texts(outputs, references, language, resamples))


def _results(folder: PathLike) -> list[Result]:
    found = [*text_results(folder), *_wrd_results(folder)]
    if missing := found.count(None):
        logger.warning(
            f"{missing:,} runs in {Path(folder, 'scores.tsv')} are left out, since their files in "
            "statistics/, corpus/, wrd/ or predictions/ are missing. Run the study again."
        )
    if not any(found):
        raise UserError(f"{folder} holds no scored system. Run its study to the end.")
    return list(filter(None, found))


def _wrd_results(folder: PathLike) -> Iterator[Result | None]:
    key = functools.cache(lambda x, y: digest([map("\t".join, read_together(x, y))]))
    test_set = functools.cache(TestSet)

    def statistics(x: Path, y: Path, predictions: Path) -> Statistics:
        return test_set(x, y).statistics(test_set(x, y).hits(predictions))

    for label in (label for label in scored_labels(folder, "both") if label["system"] != CHANCE):
        name = label["testset"].rsplit("/", 1)[1]
        x, y = (Path(folder, "wrd", f"{name}.{suffix}") for suffix in "xy")
        run = [*(label[key] for key in ("study", "corpus", "source")), folder_name(label["system"])]
        run += [label["condition"], f"seed{label['seed']}"] if label["condition"] else []
        files = x, y, Path(folder, "predictions", *run, f"{name}.y")
        if all(map(Path.is_file, files)):
            keys = dict.fromkeys([FOUND, "both"], key(x, y))
            yield Result(str(folder), label, keys, functools.partial(statistics, *files))
        else:
            yield None
