"""Look results up in the workflow's TSV files, and combine their seeds."""

import re
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from wordorder.config.sections import Study
from wordorder.config.systems import CHANCE
from wordorder.metrics.labels import FOUND, LEVEL, SWAP
from wordorder.metrics.registry import find_metric
from wordorder.util.files import PathLike, read_table, write_table

# What a spreadsheet would run as a formula. Leading apostrophes match too, so escaping reverses.
_FORMULA = re.compile(r"['\s]*[-+=@]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")
REORDERING_PAPER = "Anirudh and Murthy"
PROBING_PAPER = "Yang et al."

OUTSIDE, AT_CHANCE = "outside system", "at chance"
HIGHER, LOWER = "significantly higher", "significantly lower"
CHOSEN, TIE = "the chosen layer", "ties with the chosen layer"
MARKS = {OUTSIDE: "†", AT_CHANCE: "*", HIGHER: "↑", LOWER: "↓", CHOSEN: "•", TIE: "="}
"""The sign of each remark on a table's cell."""
Row = Mapping[str, str]

RUN = ("testset", "corpus", "condition", "system")
"""What tells one detector's scores from another's, but for the seed."""
MIN_BIN_SIZE = 20
"""The fewest sentences, or moves, of a length whose score is worth showing."""


def escape_formula(value: Any) -> Any:
    risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if risky else value


def write_sheet(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write the rows' `columns`, with an apostrophe before any text that would be computed."""
    write_table(
        path, columns, ({key: escape_formula(row.get(key)) for key in columns} for row in rows)
    )


def read_sheet(path: PathLike) -> list[dict[str, str]]:
    return [
        {key: text.removeprefix("'") if _FORMULA.match(text) else text for key, text in row.items()}
        for row in read_table(path)
    ]


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def heading(metric: str) -> str:
    return find_metric(metric).heading


def number(value: float, metric: str = "", signed: bool = False) -> str:
    """Round to what is worth reading. What rounds to zero has no sign."""
    decimals = find_metric(metric).shown
    sign = "+" if signed and round(value, decimals) else ""
    return f"{value:{sign}z.{decimals}f}"


def millions(count: int) -> str:
    return f"{count / 1e6:,.{2 if count < 10**7 else 0}f}M"


def is_published(column: str) -> bool:
    return column.startswith("paper ")


def encoders(corpus: str, condition: str, causal: bool) -> str:
    return f"{'Causal encoders' if causal else 'Encoders'} {setting(corpus, condition)}"


def setting(corpus: str, condition: str) -> str:
    """Say where a probed encoder's weights come from."""
    return {
        "wrd": "trained to find the move",
        "nmt": f"trained to translate {corpus}",
        "untrained": "with random weights",
        "pretrained": "pretrained elsewhere",
        "": "none",
    }[condition]


class Score(NamedTuple):
    """Means over the seeds, of the value and of its interval's ends; and the seeds' deviation."""

    value: float
    low: float
    high: float
    spread: float | None


class Rows(list[Row]):
    @property
    def first(self) -> Row:
        return self[0]

    @property
    def size(self) -> int:
        """The sentences or instances that were scored, which the rows must have in common."""
        return int(self.first["n"])

    def where(self, **cells: str) -> "Rows":
        return Rows(row for row in self if cells.items() <= row.items())

    def like(self, other: "Rows", *columns: str) -> "Rows":
        return self.where(**{column: other.first[column] for column in columns})

    def by(self, *columns: str) -> dict[tuple[str, ...], "Rows"]:
        """Group the rows, in the order in which they come."""
        groups: dict[tuple[str, ...], Rows] = {}
        for row in self:
            groups.setdefault(tuple(row[column] for column in columns), Rows()).append(row)
        return groups

    def each(self, column: str) -> dict[str, "Rows"]:
        return {key: rows for (key,), rows in self.by(column).items()}

    def numbers(self, column: str) -> list[float]:
        return [float(row[column]) for row in self]

    def mean(self, metric: str, column: str = "value") -> float:
        return statistics.fmean(self.where(metric=metric).numbers(column))

    def score(self, metric: str, column: str = "value") -> Score:
        """Combine the rows of one metric, which must differ in their seed alone."""
        rows = self.where(metric=metric)
        values = rows.numbers(column)
        means = (statistics.fmean(rows.numbers(name)) for name in (column, "low", "high"))
        value, low, high = means
        return Score(value, low, high, statistics.stdev(values) if len(values) > 1 else None)

    def ranked(self, metric: str) -> list[str]:
        """Name the systems, the one with the lowest score first."""
        systems = self.each("system")
        return sorted(systems, key=lambda name: systems[name].mean(metric))

    def largest(self, metrics: Iterable[str], column: str = "delta") -> str:
        """Name the metric that lies farthest from 0. Of tests, a significant one comes first."""
        return max(
            metrics,
            key=lambda m: ("p" in self.first and self.sign(m) != 0, abs(self.mean(m, column))),
        )

    def sign(self, metric: str) -> int:
        """Give 1 or -1 if a paired test is significant that way in every seed, or else 0."""
        rows = self.where(metric=metric)
        if max(rows.numbers("p")) >= LEVEL:
            return 0
        return (min(rows.numbers("delta")) > 0) - (max(rows.numbers("delta")) < 0)


@dataclass(frozen=True)
class Results:
    study: Study
    tables: Mapping[str, Rows]

    @classmethod
    def load(cls, study: Study, table_paths: Iterable[PathLike]) -> "Results":
        return cls(study, {Path(path).stem: Rows(read_sheet(path)) for path in table_paths})

    def __getitem__(self, name: str) -> Rows:
        return self.tables.get(name, Rows([]))

    def _is_main(self, row: Row, split: str) -> bool:
        corpus, _, part = row["testset"].partition("/")
        if row["study"] == "reordering":
            return part == split
        return part == self.study.corpora[corpus].evaluation_set(split)

    def on(self, name: str, split: str = "test") -> Rows:
        """Return a table's rows for its study's dev set, or for its main test set."""
        return Rows(row for row in self[name] if self._is_main(row, split))

    def tested(self, name: str) -> Rows:
        """Return a table's rows for every test set, the main one's first."""
        held_out = (row for row in self[name] if not row["testset"].endswith("/train"))
        rows = (row for row in held_out if not self._is_main(row, "dev"))
        return Rows(sorted(rows, key=lambda row: not self._is_main(row, "test")))

    def is_outside(self, rows: Rows) -> bool:
        """Tell whether a system's rows are of output that the user supplied."""
        system = rows.first["study"], rows.first["system"]
        return any((output.study, output.name) == system for output in self.study.outputs)

    def causal(self) -> list[str]:
        """Name the encoders whose states cannot see rightwards."""
        return list(self["wrd-layerwise"].where(causal="1").each("system"))

    def rivals(self, scores: Rows) -> dict[tuple[str, str, bool], Rows]:
        """Group detectors' scores by corpus, condition and whether the encoder is causal."""
        causal = self.causal()
        marked = Rows({**row, "causal": str(int(row["system"] in causal))} for row in scores)
        groups = marked.by("corpus", "condition", "causal").items()
        return {(corpus, how, mark == "1"): rows for (corpus, how, mark), rows in groups}

    def above_chance(self, rows: Rows) -> bool:
        """Tell whether a detector's interval for `both` lies above chance in every seed."""
        chance = self["wrd-scores"].where(system=CHANCE, testset=rows.first["testset"])
        return min(rows.where(metric=FOUND).numbers("low")) > chance.mean(FOUND)

    def ranked(self, detectors: Rows) -> dict[str, float]:
        """Give Both for each encoder that is above chance, the best first."""
        systems = detectors.each("system").items()
        both = {name: rows.mean(FOUND) for name, rows in systems if self.above_chance(rows)}
        return dict(sorted(both.items(), key=lambda item: -item[1]))

    def differ(self, detectors: Rows, *pair: str) -> bool | None:
        """Tell whether two of these encoders differ significantly; None if they were not tested."""
        tests = self["wrd-tests"].like(detectors, "testset", "corpus", "condition")
        between = Rows(row for row in tests if {row["system"], row["baseline"]} == set(pair))
        return bool(between.sign(FOUND)) if between else None

    def against(self, rows: Rows, baseline: str, metric: str = FOUND) -> int:
        """Give the `sign` of a detector's paired test against a baseline, or 0 if it has none."""
        tests = self["wrd-tests"].like(rows, *RUN).where(baseline=baseline, metric=metric)
        return tests.sign(metric) if tests else 0

    def reads_input(self, rows: Rows) -> bool:
        """Tell whether, in any seed, a detector reads layer 0, on which its encoder has no say."""
        return bool(self["wrd-layerwise"].like(rows, *RUN).where(chosen="1", layer="0"))

    def ties(self, rows: Rows) -> list[str]:
        """Name the layers that, in some seed, do not differ significantly from the chosen one."""
        layers = self["wrd-ties"].like(rows, *RUN).each("layer")
        return sorted((layer for layer, tests in layers.items() if not tests.sign(FOUND)), key=int)

    def systems(self, *names: str) -> dict[tuple[str, ...], Rows]:
        """Group these tables' scores by study and system."""
        return Rows(row for name in names for row in self[f"{name}-scores"]).by("study", "system")

    def origins(self, testset: str) -> list[str]:
        """Name the user's sources of a test set. A hold-out has none."""
        name, _, part = testset.partition("/")
        if self.study.probing and part.startswith("extra-"):
            return [self.study.probing.extra_tests[part.removeprefix("extra-")].x]
        corpus = self.study.corpora[name]
        sources = {"external-test": corpus.test, **corpus.tests}.get(part) or []
        return [
            place
            for s in sources
            for place in s.get("files")
            or [s.get("file") or s.get("url") or s.get("mtdata") or "generated text"]
        ]


def against_first(tests: Rows) -> Rows:
    """Leave out the further tests against the reference."""
    return tests.where(baseline=tests.first["baseline"]) if tests else tests


def constructions(scores: Rows, tests: Rows) -> tuple[dict[str, Rows], Rows]:
    """Give each relation's scores, and their tests against the reference, or else the first."""
    own = Rows(row for row in scores if row["metric"].startswith(SWAP))
    return own.each("metric"), tests.where(baseline="reference") or against_first(tests)
