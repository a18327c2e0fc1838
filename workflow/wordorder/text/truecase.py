"""Truecasing as Moses does it: a sentence's first word gets the case that it has elsewhere."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from wordorder.errors import UserError
from wordorder.util.files import PathLike, read_lines, write_lines
from wordorder.util.parallel import ordered_map

_SENTENCE_ENDS = frozenset(".:?!")
_OPENERS = frozenset("([\"'")
_COUNT = re.compile(r"\((\d+)(?:/\d+)?\)")


def _is_markup(token: str) -> bool:
    """Tell whether Moses would read the token as a tag or as factors."""
    return "|" in token or (token[0] == "<" and token[-1] == ">" and len(token) > 2)


def _with_starts(tokens: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Pair each token with whether it begins a sentence, where a capital says nothing."""
    starts = True
    for token in tokens:
        yield token, starts
        if token in _SENTENCE_ENDS:
            starts = True
        elif starts and token not in _OPENERS and not _is_markup(token):
            starts = False


class Truecaser:
    """Holds how often each form of a word was seen inside a sentence, the usual form first."""

    def __init__(self, words: Iterable[Mapping[str, int]] = ()) -> None:
        self._words = list(words)
        usual = (next(iter(forms)) for forms in self._words)
        self._usual = {form.lower(): form for form in usual if not _is_markup(form)}
        self._known = {form for forms in self._words for form in forms}

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> Self:
        counts = Counter(
            token for tokens in sentences for token, starts in _with_starts(tokens) if not starts
        )
        words: defaultdict[str, dict[str, int]] = defaultdict(dict)
        # Of two equally common forms, the lower-case one comes first.
        for form in sorted(counts, key=lambda form: (counts[form], form), reverse=True):
            if form.lower() != form.upper() and not _is_markup(form):
                words[form.lower()][form] = counts[form]
        return cls(words.values())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a model in Moses' format. An empty one changes nothing."""
        words = []
        for number, line in enumerate(read_lines(path), 1):
            fields = line.split()
            counts = [int(match[1]) for match in map(_COUNT.fullmatch, fields[1::2]) if match]
            if len(fields) != 2 * len(counts):
                raise UserError(
                    f"{path}, line {number}: '{line}' is not a truecaser's entry. Give a model as "
                    "Moses writes it, with lines like 'the (90/100) The (10)'."
                )
            if fields:
                words.append(dict(zip(fields[::2], counts, strict=True)))
        return cls(words)

    def save(self, path: PathLike) -> None:
        write_lines(path, map(_entry, self._words))

    def __call__(self, tokens: list[str]) -> list[str]:
        """Give the usual form to first words and to forms never seen; leave the rest alone."""
        return [
            self._usual.get(token.lower(), token) if starts or token not in self._known else token
            for token, starts in _with_starts(tokens)
        ]


def _entry(forms: Mapping[str, int]) -> str:
    (usual, count), *others = forms.items()
    rest = "".join(f" {form} ({n})" for form, n in others)
    return f"{usual} ({count}/{sum(forms.values())}){rest}"


def _side(row: str, column: int) -> list[str]:
    return row.split("\t")[column].split()


def learn_truecaser(rows: PathLike, column: int, output: PathLike, enabled: bool) -> None:
    """Learn from one side of a rows file; if not `enabled`, write a model that changes nothing."""
    sentences = (_side(row, column) for row in read_lines(rows)) if enabled else ()
    Truecaser.learn(sentences).save(output)


def truecase_column(
    rows: PathLike, column: int, model: PathLike, output: PathLike, workers: int
) -> None:
    """Write one side of a rows file, truecased, a sentence a line."""
    truecaser = Truecaser.load(model)

    def truecase_row(row: str) -> str:
        return " ".join(truecaser(_side(row, column)))

    write_lines(output, ordered_map(truecase_row, read_lines(rows), workers))
